package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cli.connect.ConnectorOffset;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.TopicRecord;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;

/** A pipeline from PostgreSQL, and what its tests ask of it again and again. */
abstract class PostgresCase {
  static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, n int)";
  static final String THREE_ROWS = "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)";

  @AutoClose final Pipeline pipeline = pipeline();
  final Database source = pipeline.source();
  final Database target = pipeline.target();
  final Connector capture = pipeline.sourceConnector();

  /** The name of both the slot and the publication. */
  final String slot = "rowtide_" + pipeline.prefix();

  Pipeline pipeline() {
    return new Pipeline();
  }

  /** Starts, and waits until a restart would not read any table again. */
  void startSettled(String... tables) {
    pipeline.start().awaitMirrored(tables);
    awaitSettled();
  }

  /** Waits for a catalog check that began after this call, and for what it set off to be stored. */
  void awaitSettled() {
    for (int round = 0; round < 2; round++) {
      long now = source.number("SELECT pg_logical_emit_message(true, 'test', '') - '0/0'");
      pipeline.await(
          "an offset past " + now,
          () -> storedLog() > now && !storedOffset().toString().contains(" reading"));
    }
  }

  Map<String, ?> storedOffset() {
    return capture.offsets().stream()
        .findFirst()
        .<Map<String, ?>>map(ConnectorOffset::offset)
        .orElse(Map.of());
  }

  long storedLog() {
    return storedOffset().get("log") instanceof Number log ? log.longValue() : 0;
  }

  long confirmed() {
    return source.number(
        "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE slot_name = ?", slot);
  }

  /** Stops the source connector, and waits for the server to notice. */
  void stopCapture() {
    capture.stop();
    pipeline.await(
        "an idle slot",
        () ->
            source.number(
                    "SELECT count(*) FROM pg_replication_slots WHERE active AND slot_name = ?",
                    slot)
                == 0);
  }

  List<JsonNode> events(String table) {
    return pipeline.records(table).stream()
        .filter(r -> !r.isTombstone())
        .map(TopicRecord::value)
        .toList();
  }

  long snapshotsOf(String table) {
    return events(table).stream()
        .filter(event -> event.at("/source/snapshot").asText().equals("last"))
        .map(event -> event.at("/source/generation").asLong())
        .distinct()
        .count();
  }

  /** Makes the connector log in as a new role with these attributes, and returns its name. */
  String loginAs(String attributes) {
    String role = pipeline.prefix() + "_role";
    source.execute("CREATE ROLE %s LOGIN PASSWORD 'role-secret' %s".formatted(role, attributes));
    capture.set("connection.user", role).set("connection.password", "role-secret");
    return role;
  }

  /** The one problem that validation finds, which must be on this key. */
  String problemOn(String key) {
    Map<String, List<String>> problems = capture.validate();
    assertThat(problems).containsOnlyKeys(key);
    assertThat(problems.get(key)).hasSize(1);
    return problems.get(key).get(0);
  }

  /** Does what a message says, as its reader would. */
  void runSqlOf(String message) {
    Matcher sql = Pattern.compile("[Rr]un: ((?:[A-Z]{4,} [^;]*; ?)+)").matcher(message);
    assertThat(sql.find()).as("SQL in: " + message).isTrue();
    source.execute(sql.group(1));
  }
}
