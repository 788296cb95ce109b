package io.rowtide.source.engine.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Gives the binlog connection the TLS that the URL's options give the driver's connections. */
record BinlogTls(Map<String, String> options, boolean mySqlDriver) {

  void configure(BinaryLogClient client, String host) throws SQLException {
    SSLMode mode = mode();
    // The JDK checks the host's name in the handshake; the library's own check knows no IP address.
    client.setSSLMode(mode == SSLMode.VERIFY_IDENTITY ? SSLMode.VERIFY_CA : mode);
    if (mode == SSLMode.DISABLED) {
      return;
    }
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      boolean verifies = mode == SSLMode.VERIFY_CA || mode == SSLMode.VERIFY_IDENTITY;
      context.init(identity(), verifies ? trust() : new TrustManager[] {new AnyServer()}, null);
      client.setSslSocketFactory(plain -> secure(context, plain, host, mode));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException unusable) {
      throw new SQLException(
          "the TLS options of connection.url cannot be used for the binlog: " + unusable);
    }
  }

  private SSLMode mode() throws SQLException {
    String mode = option("sslMode");
    if (mode.isEmpty()) {
      String useSsl = option("useSSL");
      if (!mySqlDriver) {
        boolean trusting = isOn("trustServerCertificate");
        SSLMode verifying =
            isOn("disableSslHostnameVerification") ? SSLMode.VERIFY_CA : SSLMode.VERIFY_IDENTITY;
        return !isOn("useSSL") ? SSLMode.DISABLED : trusting ? SSLMode.REQUIRED : verifying;
      } else if (!useSsl.isEmpty() && !isOn("useSSL")) {
        return SSLMode.DISABLED;
      }
      return isOn("verifyServerCertificate")
          ? SSLMode.VERIFY_CA
          : isOn("requireSSL") ? SSLMode.REQUIRED : SSLMode.PREFERRED;
    }
    return switch (mode.toLowerCase(Locale.ROOT).replace('-', '_')) {
      case "disabled", "disable", "false", "0" -> SSLMode.DISABLED;
      case "preferred" -> SSLMode.PREFERRED;
      case "required", "trust" -> SSLMode.REQUIRED;
      case "verify_ca" -> SSLMode.VERIFY_CA;
      case "verify_identity", "verify_full", "true", "1" -> SSLMode.VERIFY_IDENTITY;
      default ->
          throw new SQLException(
              "the sslMode of connection.url is not one that the drivers have. Write DISABLED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY; for MariaDB's driver, disable, trust, verify-ca or verify-full.");
    };
  }

  private SSLSocket secure(SSLContext context, Socket plain, String host, SSLMode mode)
      throws SocketException {
    try {
      SSLSocket socket =
          (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
      SSLParameters parameters = socket.getSSLParameters();
      if (mode == SSLMode.VERIFY_IDENTITY) {
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
      }
      String protocols = option("tlsVersions", "enabledTLSProtocols", "enabledSslProtocols");
      if (!protocols.isEmpty()) {
        parameters.setProtocols(protocols.split("[,;\\s]+"));
      }
      String ciphers = option("tlsCiphersuites", "enabledSSLCipherSuites");
      if (!ciphers.isEmpty()) {
        parameters.setCipherSuites(ciphers.split("[,;\\s]+"));
      }
      socket.setSSLParameters(parameters);
      return socket;
    } catch (IOException failure) {
      throw new SocketException(failure.toString());
    }
  }

  private TrustManager[] trust() throws GeneralSecurityException, IOException {
    KeyStore store = store("trustCertificateKeyStore", "trustStore", "javax.net.ssl.trustStore");
    String pem = option("serverSslCert");
    if (!pem.isEmpty()) {
      store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      try (InputStream in =
          pem.startsWith("-----") ? new ByteArrayInputStream(pem.getBytes(UTF_8)) : open(pem)) {
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(in)) {
          store.setCertificateEntry("ca" + store.size(), certificate);
        }
      }
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private KeyManager[] identity() throws GeneralSecurityException, IOException {
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    String password =
        option(
            "keyPassword",
            "clientCertificateKeyStorePassword",
            "keyStorePassword",
            "javax.net.ssl.keyStorePassword");
    factory.init(
        store("clientCertificateKeyStore", "keyStore", "javax.net.ssl.keyStore"),
        password.toCharArray());
    return factory.getKeyManagers();
  }

  /** A store under its name in MySQL's driver, in MariaDB's, or among the JVM's properties. */
  private @Nullable KeyStore store(String mySql, String mariaDb, String jvm)
      throws GeneralSecurityException, IOException {
    String location = option(mySql + "Url", mariaDb, jvm);
    if (location.isEmpty()) {
      return null;
    }
    String type = option(mySql + "Type", mariaDb + "Type", jvm + "Type");
    String password = option(mySql + "Password", mariaDb + "Password", jvm + "Password");
    KeyStore store = KeyStore.getInstance(type.isEmpty() ? KeyStore.getDefaultType() : type);
    try (InputStream in = open(location)) {
      store.load(in, password.isEmpty() ? null : password.toCharArray());
    }
    return store;
  }

  private static InputStream open(String location) throws IOException {
    return location.startsWith("file:")
        ? URI.create(location).toURL().openStream()
        : new FileInputStream(location);
  }

  private String option(String... names) {
    return Stream.of(names)
        .map(
            name ->
                name.startsWith("javax.")
                    ? System.getProperty(name, "")
                    : options.getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  private boolean isOn(String name) {
    return option(name).matches("(?i)true|yes|1");
  }

  /** For the modes that ask for encryption and no verification. */
  private static final class AnyServer implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
