package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.TopicRecord;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;

/** A pipeline from MySQL or MariaDB into PostgreSQL, and what its tests ask of it. */
abstract class BinlogCase {
  static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, n int)";
  static final String THREE_ROWS = "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)";

  final Flavor flavor;
  @AutoClose final Pipeline pipeline;
  final Database source;
  final Database target;
  final Connector capture;

  BinlogCase(Flavor flavor, Engine server) {
    this.flavor = flavor;
    pipeline = new Pipeline(server, Servers.postgres());
    source = pipeline.source();
    target = pipeline.target();
    capture = pipeline.sourceConnector();
  }

  /** Starts, and waits until a restart would not read any table again. */
  void startSettled(String... tables) {
    pipeline.start().awaitMirrored(tables);
    awaitSettled();
  }

  /**
   * Waits until the stored offset has the server's latest transaction, and no snapshot under way.
   */
  void awaitSettled() {
    String latest = source.value(flavor.pick("SELECT @@gtid_executed", "SELECT @@gtid_binlog_pos"));
    pipeline.await(
        "an offset past " + latest,
        () -> {
          String offset = capture.offsets().toString();
          Matcher gtids = Pattern.compile("origin=\\S*/(\\S+), ").matcher(offset);
          return gtids.find() && covers(gtids.group(1), latest) && !offset.contains(" reading");
        });
  }

  private boolean covers(String stored, String latest) {
    return flavor == Flavor.MYSQL
        ? source.number("SELECT GTID_SUBSET(?, ?)", latest, stored) == 1
        : sequence(stored) >= sequence(latest);
  }

  private static long sequence(String gtid) {
    return Long.parseLong(gtid.substring(gtid.lastIndexOf('-') + 1));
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

  /** Runs statements in a session of their own, so that its settings end with them. */
  void inSession(String... statements) {
    try (Session session = source.open()) {
      session.execute(statements);
    }
  }

  /** Makes the connector log in as a new user, and returns its account. */
  String loginAsNewUser(String options) {
    String user = pipeline.prefix() + "_user";
    source.execute("CREATE USER %s IDENTIFIED BY 'user-secret' %s".formatted(user, options));
    capture.set("connection.user", user).set("connection.password", "user-secret");
    return user;
  }

  String problemOn(String key) {
    Map<String, List<String>> problems = capture.validate();
    assertThat(problems).containsOnlyKeys(key);
    assertThat(problems.get(key)).hasSize(1);
    return problems.get(key).get(0);
  }

  /** Does what a message says, as its reader would. */
  void runSqlOf(String message) {
    Matcher sql = Pattern.compile("Run: ((?:[A-Z]{3,} [^;]*; ?)+)").matcher(message);
    assertThat(sql.find()).as("SQL in: " + message).isTrue();
    source.execute(sql.group(1).strip().split("; ?"));
  }

  /** What a stop's message ends in: a snapshot makes the mirror whole. */
  void recoverBySnapshot(String... tables) {
    capture.set("snapshot.version", 2).start();
    pipeline.awaitMirrored(tables);
  }
}
