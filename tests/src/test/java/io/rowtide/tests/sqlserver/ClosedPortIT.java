package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A URL for SQL Server reaches Microsoft's driver in the packaged zip. It needs no server. */
class ClosedPortIT {
  private static final String PASSWORD = "marker-passw0rd";

  /** Each connector's config, but for its connection. */
  static List<Map<String, String>> connectors() {
    return Stream.concat(
            Stream.of(
                Map.of("connector.class", "io.rowtide.sink.JdbcSinkConnector", "topics", "t")),
            Stream.of("Log", "Query", "Trigger")
                .map(
                    method ->
                        Map.of(
                            "connector.class",
                            "io.rowtide.source." + method + "SourceConnector",
                            "topic.prefix",
                            "p",
                            "tables",
                            "dbo.*")))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("connectors")
  void validationReportsTheDriversCauseAndNoPassword(Map<String, String> config)
      throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String url = "jdbc:sqlserver://%s:%s;databaseName=shop".formatted(LocalServer.HOST, port);
    Connector connector = new Connector(Servers.worker().client(), "closed-port").set(config);
    connector.set("connection.user", "rowtide").set("connection.password", PASSWORD);

    for (String option :
        List.of("", ";password=" + PASSWORD + "%", ";password={;" + PASSWORD + "}")) {
      Map<String, List<String>> problems = connector.set("connection.url", url + option).validate();

      assertThat(problems).containsOnlyKeys("connection.url");
      assertThat(problems.toString())
          .contains("The TCP/IP connection to the host", "port " + port, "Connection refused")
          .doesNotContain(PASSWORD);
    }
    assertThat(
            connector
                .set("connection.url", url.replace(";", "/?password=" + PASSWORD + "&"))
                .validate()
                .toString())
        .contains("a semicolon before each option")
        .doesNotContain(PASSWORD);
    assertThat(Files.readString(Servers.worker().log(), StandardCharsets.ISO_8859_1))
        .doesNotContain(PASSWORD);
  }
}
