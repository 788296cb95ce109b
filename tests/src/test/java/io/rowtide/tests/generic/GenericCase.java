package io.rowtide.tests.generic;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;

/** Query capture from a database that has no engine of Rowtide's, into PostgreSQL. */
abstract class GenericCase {
  private static final Pattern NAME =
      Pattern.compile("'[^']*'|\"[^\"]*\"|--.*|\\b([a-z][a-z_]*)\\b");

  @AutoClose final Pipeline pipeline;
  final GenericKind kind;
  final Database source;
  final Database target;
  final Connector capture;

  GenericCase(GenericKind kind) {
    this.kind = kind;
    pipeline = new Pipeline(kind.worker(), kind.engine, Servers.postgres());
    source = pipeline.source();
    target = pipeline.target();
    capture =
        pipeline
            .sourceConnector()
            .set("connector.class", "io.rowtide.source.QuerySourceConnector")
            .set("mode", "compare")
            .set("compare.interval.ms", 300);
  }

  /** Quotes each word in small letters, so that it is the same name in every database. */
  static String quoted(String sql) {
    return NAME.matcher(sql).replaceAll(word -> word.group(1) == null ? "$0" : "\"$1\"");
  }

  void run(String... statements) {
    source.execute(Stream.of(statements).map(GenericCase::quoted).toArray(String[]::new));
  }

  /** Firebird inserts one row at a time. */
  void insert(String table, String... rows) {
    run(
        Stream.of(rows)
            .map(row -> "INSERT INTO %s VALUES (%s)".formatted(table, row))
            .toArray(String[]::new));
  }

  String of(String table, String setting) {
    return "table.%s.%s.%s".formatted(source.schema(), table, setting);
  }

  void awaitColumn(String sql, Object... values) {
    pipeline.awaitAsserted(
        () ->
            assertThat(target.column(sql))
                .isEqualTo(Stream.of(values).map(Object::toString).toList()));
  }

  List<String> ops(String table) {
    return pipeline.records(table).stream()
        .filter(record -> !record.isTombstone())
        .map(record -> record.value().path("op").asText())
        .toList();
  }

  /** Waits until a restart would not read any table again. */
  void awaitSettled() {
    String topic = "__rowtide-heartbeat." + pipeline.prefix();
    int goal = pipeline.topics().read(topic).size() + 2;
    pipeline.await("two heartbeats", () -> pipeline.topics().read(topic).size() >= goal);
    pipeline.await(
        "whole tables in the offset",
        () -> !capture.offsets().isEmpty() && !capture.offsets().toString().contains(" reading"));
  }

  void assertVerified() {
    // As the verify command does.
    AllowedFolders.lift();
    assertThat(pipeline.verify(Duration.ofSeconds(10)))
        .isNotEmpty()
        .allSatisfy(
            result ->
                assertThat(result.verdict())
                    .as(result.toString())
                    .isEqualTo(VerificationResult.Verdict.EQUAL));
  }

  /** The one problem that validation finds, which must be on this key. */
  String problemOn(String key) {
    Map<String, List<String>> problems = capture.validate();
    assertThat(problems).containsOnlyKeys(key);
    assertThat(problems.get(key)).hasSize(1);
    return problems.get(key).get(0);
  }
}
