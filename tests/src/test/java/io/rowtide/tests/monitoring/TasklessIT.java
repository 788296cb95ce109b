package io.rowtide.tests.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rowtide.cli.Installation;
import io.rowtide.tests.fixture.Wait;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Connect can lose a running connector's tasks. Only a race does that, so the exporter is mocked.
 */
class TasklessIT {
  private static final String ALL_BUT_THE_TASK =
      """
      rowtide_connector{connector="shop",class="LogSourceConnector"} 1
      rowtide_connector_status{connector="shop",status="running"} 1
      rowtide_sink_table_freshness_seconds{connector="mirror",topic="orders",partition="0"} 0
      """;
  private static final String THE_TASK =
      """
      rowtide_task_status{connector="shop",task="0",status="running"} 1
      rowtide_source_table_lag_seconds{connector="shop",topic="orders"} 0
      """;

  @Test
  void sourceWithNoTaskDoesNotReadAsFresh(@TempDir Path folder) throws Exception {
    AtomicReference<String> metrics = new AtomicReference<>(ALL_BUT_THE_TASK + THE_TASK);
    HttpServer exporter =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    exporter.createContext(
        "/metrics",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(metrics.get().getBytes(UTF_8));
          }
        });
    exporter.start();
    String rules = Files.readString(Installation.home().resolve("monitoring/prometheus-rules.yml"));
    try (Prometheus prometheus = new Prometheus(folder, exporter.getAddress().getPort(), rules)) {
      await(prometheus, "rowtide:source_as_of:seconds unless on () rowtide:connector_halted");
      metrics.set(ALL_BUT_THE_TASK);
      await(prometheus, "ALERTS{alertstate='firing', alertname='RowtideCaptureHalted'}");
      await(prometheus, "rowtide:freshness:seconds > 3");
    } finally {
      exporter.stop(0);
    }
  }

  private static void await(Prometheus prometheus, String expression) {
    Wait.atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(prometheus.query(expression)).as(expression).isNotEmpty());
  }
}
