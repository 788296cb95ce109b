package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Either driver speaks to either server, and the URL's TLS holds for the binlog too. */
class BinlogConnectionIT extends BinlogCase {
  BinlogConnectionIT() {
    super(Flavor.MYSQL, Servers.mysql());
  }

  private String url(String scheme, String options) {
    return source.login().url().replaceFirst("jdbc:\\w+(://[^?]*).*", "jdbc:" + scheme + "$1?")
        + options;
  }

  private Path authority() {
    return Path.of(source.value("SELECT @@datadir"), "ca.pem");
  }

  @Test
  void userWhoNeedsTlsIsServedUnderEitherDriversOptions(@TempDir Path folder) throws Exception {
    Path trusted = folder.resolve("trusted.p12");
    try (InputStream pem = Files.newInputStream(authority());
        OutputStream out = Files.newOutputStream(trusted)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      store.store(out, "store-secret".toCharArray());
    }
    source.execute(
        TABLE,
        "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
            + loginAsNewUser("REQUIRE SSL"));
    int id = 0;
    for (String url :
        List.of(
            url(
                "mysql",
                "sslMode=VERIFY_CA&trustCertificateKeyStorePassword=store-secret&trustCertificateKeyStoreUrl="
                    + trusted.toUri()),
            url("mariadb", "sslMode=verify-ca&serverSslCert=" + authority()))) {
      capture.set("connection.url", url);
      pipeline.start().awaitMirrored("t");
      source.update("INSERT INTO t VALUES (?, 0)", ++id);
      pipeline.awaitMirrored("t");
    }
    assertThat(events("t"))
        .allMatch(event -> event.at("/source/connector").asText().equals("mysql"));
  }

  /** The driver's own connection would fail first, so this asks the binlog's alone. */
  @Test
  void binlogConnectionRefusesACertificateThatTheUrlDoesNotVouchFor() {
    String file = source.value("SHOW BINARY LOGS");
    for (String url :
        List.of(
            url("mysql", "sslMode=VERIFY_CA"),
            url("mariadb", "sslMode=verify-full&serverSslCert=" + authority()))) {
      MySqlDatabase database =
          new MySqlDatabase(new Login(url, source.login().user(), source.login().password()));
      assertThatThrownBy(() -> BinlogStream.creationOf(new BinlogEndpoint(database), file))
          .hasMessageContaining("SSLHandshakeException");
    }
  }

  @Test
  void mariaDbIsKnownAsItselfUnderMySqlsScheme() {
    try (Pipeline maria = new Pipeline(Servers.mariadb(), Servers.postgres())) {
      maria.source().execute(TABLE, THREE_ROWS);
      maria
          .sourceConnector()
          .set(
              "connection.url",
              maria.source().login().url().replace("jdbc:mariadb:", "jdbc:mysql:"));
      maria.start().awaitMirrored("t");
      maria.source().execute("DELETE FROM t WHERE id = 1");
      maria.awaitMirrored("t");
      assertThat(maria.records("t").get(0).value().at("/source/connector").asText())
          .isEqualTo("mariadb");
    }
  }

  @Test
  void passwordReachesNoMessageOrLog() throws IOException {
    String secret = "marker-" + pipeline.prefix();
    for (String scheme : List.of("mysql", "mariadb")) {
      String url = url(scheme, "password=" + secret);
      for (String typed :
          List.of(url, url.replaceFirst(":\\d+/", ":x/"), url + "&sslMode=nonsense")) {
        capture.set("connection.url", typed).unset("connection.password");
        assertThat(capture.validate()).isNotEmpty().asString().doesNotContain(secret);
      }
    }
    assertThat(Files.readString(pipeline.worker().log())).doesNotContain(secret);
  }
}
