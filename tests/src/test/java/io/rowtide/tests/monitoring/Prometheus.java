package io.rowtide.tests.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.tests.fixture.NotRun;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.server.CondaPackage;
import io.rowtide.tests.server.ServerUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus on loopback, with the shipped rules, which scrapes one exporter. */
final class Prometheus implements AutoCloseable {
  private static final CondaPackage PACKAGE = new CondaPackage("prometheus", "2.34");

  private final int port = freePort();
  private final Process process;

  /** The rules are as shipped, but for how long an alert waits before it fires. */
  Prometheus(Path folder, int exporterPort, String rules) throws IOException {
    try {
      PACKAGE.install(Servers.workspace());
    } catch (ServerUnavailableException missing) {
      throw NotRun.because(missing.getMessage());
    }
    Files.writeString(folder.resolve("rules.yml"), rules.replaceAll("for: \\d+m", "for: 1s"));
    Files.writeString(
        folder.resolve("prometheus.yml"),
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: [rules.yml]
        scrape_configs: [{job_name: connect, static_configs: [{targets: ["127.0.0.1:%s"]}]}]
        """
            .formatted(exporterPort));
    process =
        new ProcessBuilder(
                PACKAGE.program("prometheus").toString(), "--web.listen-address=127.0.0.1:" + port)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Servers.broker().log().resolveSibling("prometheus.log").toFile())
            .start();
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** The value of each series. It fails an assertion if the query is wrong, or comes too early. */
  List<Double> query(String expression) throws InterruptedException {
    URI address =
        URI.create(
            "http://127.0.0.1:%s/api/v1/query?query=%s"
                .formatted(port, URLEncoder.encode(expression, UTF_8)));
    try {
      String body =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString())
              .body();
      assertThat(body).as(expression).contains("\"success\"");
      return new ObjectMapper()
          .readTree(body)
          .at("/data/result")
          .valueStream()
          .map(series -> series.at("/value/1").asDouble())
          .toList();
    } catch (IOException notYet) {
      throw new AssertionError("Prometheus does not answer", notYet);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
