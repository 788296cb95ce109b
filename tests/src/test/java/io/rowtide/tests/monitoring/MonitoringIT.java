package io.rowtide.tests.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.prometheus.jmx.JavaAgent;
import io.rowtide.cli.Installation;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped exporter rules, Prometheus rules and dashboard, on a running pipeline. */
class MonitoringIT {
  private static final Path SHIPPED = Installation.home().resolve("monitoring");
  private static final String FIRING = "ALERTS{alertstate='firing', alertname='%s'}";

  private Pipeline pipeline;
  private Prometheus prometheus;

  @Test
  @Tag("long")
  void idleTableIsFreshAndAStuckOneIsNot(@TempDir Path folder) throws Exception {
    int port = Prometheus.freePort();
    String agent =
        Path.of(JavaAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            + "=127.0.0.1:"
            + port
            + ":"
            + SHIPPED.resolve("jmx-exporter.yml");
    try (Prometheus server = new Prometheus(folder, port, read("prometheus-rules.yml"));
        ConnectWorker worker =
            Servers.privateWorker(options -> options.jvm("-javaagent:" + agent));
        Engine target = Servers.privatePostgres(Map.of());
        Pipeline started = new Pipeline(worker, Servers.postgres(), target)) {
      prometheus = server;
      pipeline = started;
      pipeline
          .source()
          .execute(
              "CREATE TABLE idle (id int PRIMARY KEY); CREATE TABLE busy (LIKE idle INCLUDING ALL); INSERT INTO idle VALUES (1), (2)");
      pipeline.sinkConnector().set("table.public.idle.shard.column", "store");
      pipeline.start().awaitMirrored("busy");
      pipeline
          .source()
          .execute("INSERT INTO busy VALUES (1), (2), (3); DELETE FROM busy WHERE id = 1");
      await(of("rowtide_source_table_snapshot_rows", "idle") + " == 2");
      await(of("rowtide_source_table_inserts_total", "busy") + " == 3");
      await(of("rowtide_sink_table_deletes_total", "busy") + " == 1");
      await("count(rowtide:freshness:seconds < 3) == 2");
      await(
          "count(rowtide:shard_freshness:seconds{mirror='public.idle', shard='%s'} < 3) == 1"
              .formatted(pipeline.prefix()));
      assertThat(prometheus.query("ALERTS{alertstate='firing'}")).isEmpty();

      target.server().stop();
      pipeline.source().execute("INSERT INTO busy VALUES (4)");
      await(FIRING.formatted("RowtideTargetDown"));
      await(
          of("rowtide:freshness:seconds", "busy")
              + " > 4 and on () "
              + of("rowtide:freshness:seconds", "idle")
              + " < 3");
      target.server().start();
      await(
          "count(rowtide:freshness:seconds < 3) == 2 unless on () "
              + FIRING.formatted("RowtideTargetDown"));

      pipeline.sourceConnector().stop();
      await(FIRING.formatted("RowtideCaptureHalted"));
      await("count(rowtide:freshness:seconds > 4) == 2");
      everyNamedMetricExists();
    }
  }

  @Test
  void everyAlertNamesASectionOfTheRunbook() throws IOException {
    List<String> anchors =
        Files.readAllLines(Installation.home().resolve("docs/operating/runbook.md")).stream()
            .filter(line -> line.startsWith("#"))
            .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT).replace(' ', '-'))
            .toList();

    assertThat(found("(?<=runbook: )\\S+", read("prometheus-rules.yml")))
        .isNotEmpty()
        .isSubsetOf(anchors);
  }

  private void everyNamedMetricExists() throws Exception {
    String dashboard = read("grafana-dashboard.json");
    List<String> names =
        found(
            "rowtide[_:][\\w:]+",
            dashboard
                + read("prometheus-rules.yml")
                + Files.readString(Installation.home().resolve("docs/operating/monitoring.md"))
                    .replaceAll("`rowtide\\w*_`", ""));
    assertThat(names).hasSizeGreaterThan(25);
    for (String name : names) {
      assertThat(prometheus.query("count_over_time(" + name + "[10m])")).as(name).isNotEmpty();
    }
    for (String query : new ObjectMapper().readTree(dashboard).findValuesAsText("expr")) {
      prometheus.query(query.replace("$topic", ".*").replace("$__rate_interval", "1m"));
    }
  }

  private String of(String metric, String table) {
    return "%s{topic='%s'}".formatted(metric, pipeline.topic(table));
  }

  private void await(String expression) {
    pipeline.awaitAsserted(
        () -> assertThat(prometheus.query(expression)).as(expression).isNotEmpty());
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  private static String read(String file) throws IOException {
    return Files.readString(SHIPPED.resolve(file));
  }
}
