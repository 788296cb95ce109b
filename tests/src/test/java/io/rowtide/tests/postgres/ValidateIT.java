package io.rowtide.tests.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each problem is reported early, on its key, and what the message says to do mends it. */
class ValidateIT extends PostgresCase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replica identity | CREATE TABLE t (id int PRIMARY KEY, n int); ALTER TABLE t REPLICA IDENTITY NOTHING",
        "USING INDEX | CREATE TABLE t (id int NOT NULL UNIQUE, n int)",
        "deferrable | CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, n int)",
        "unlogged | CREATE UNLOGGED TABLE t (id int PRIMARY KEY, n int)",
        "each new partition | CREATE TABLE t (id int NOT NULL UNIQUE, n int) PARTITION BY RANGE (id); CREATE TABLE t_all PARTITION OF t DEFAULT",
        "t_all | CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id); CREATE TABLE t_all PARTITION OF t DEFAULT; ALTER TABLE t_all REPLICA IDENTITY NOTHING"
      })
  void tableIsRefusedWithTheSqlThatMakesItRun(String cause, String ddl) {
    source.execute(ddl, THREE_ROWS);
    String problem = problemOn("tables");
    assertThat(problem).contains("public.t", cause);
    assertThat(source.number("SELECT count(*) FROM pg_publication")).isZero();

    runSqlOf(problem);

    pipeline.start().awaitMirrored("t");
    source.execute("UPDATE t SET id = id + 100", "DELETE FROM t WHERE n = 1");
    pipeline.awaitMirrored("t");
  }

  @Test
  void declaredKeyMustExistAndBeInTheReplicaIdentity() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, email text)",
        "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    String key = "table.public.t.key.columns";
    capture.set(key, "mail");
    assertThat(problemOn(key)).contains("'mail'", "[id, email]");
    capture.set(key, "email");
    runSqlOf(problemOn(key));
    assertThat(problemOn(key)).contains("REPLICA IDENTITY FULL");
    runSqlOf(problemOn(key));

    pipeline.start().awaitMirrored("t");
    source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET email = 'c'");
    pipeline.awaitMirrored("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tables | public.orderz | public.orderz' in tables matches no table",
        "tables | public.t, sales.* | sales.*",
        "tables | t | Write <schema>.<table>",
        "tables | public\\..* | not regular expressions",
        "tables.exclude | public.secrtes | matches no table",
        "tables.exclude | *.* | leaves no table",
        "table.public.x.snapshot.version | 2 | not a captured table",
        "table.public.t.snapshot.verison | 2 | Did you mean 'table.public.t.snapshot.version'?",
        "table.public.t.buffer.bytes | 2 | whole connector",
        "topic.prefx | a | Did you mean 'topic.prefix'?",
        "Tables | a.b | Did you mean 'tables'?",
        "table.exclude.list | public.t | Did you mean 'tables.exclude'?",
        "topic.prefix | my shop | letters",
        "heartbeat.interval.ms | 10s | no unit",
        "errors.tolerance | all | oversized",
        "connection.url | postgresql://localhost/db | jdbc:",
        "connection.url | jdbc:oracle:thin:@db | jdbc:postgresql:",
        "connection.password | wrong | authentication failed"
      })
  void slipIsNamedOnItsKey(String key, String value, String advice) {
    source.execute(TABLE);
    capture.set(key, value);
    assertThat(problemOn(key)).contains(advice);
  }

  @Test
  void settingsAsPeopleTypeThemWork() {
    source.execute(TABLE, THREE_ROWS, "CREATE TABLE \"LineItem\" (id int PRIMARY KEY)");
    capture
        .set("tables", " PUBLIC.T ,\r\n public.lineitem, ")
        .set("topic.prefix", pipeline.prefix() + " ")
        .set(
            "connection.url",
            " " + source.login().url().replace("jdbc:postgresql", "JDBC:PostgreSQL") + "\n");
    pipeline.start().awaitMirrored("t", "LineItem");
  }

  @Test
  void partitionCannotBeExcludedFromItsTable() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE t_all PARTITION OF t DEFAULT");
    capture.set("tables.exclude", "public.t_all");
    assertThat(problemOn("tables")).contains("partition public.t_all");
  }

  @Test
  void moreTablesThanAnOffsetHoldsAreRefused() {
    String columns =
        IntStream.range(0, 1500).mapToObj(i -> "c" + i + " bool").collect(joining(", "));
    IntStream.range(0, 62)
        .forEach(
            i -> source.execute("CREATE TABLE t%d (id int PRIMARY KEY, %s)".formatted(i, columns)));
    assertThat(problemOn("tables")).contains("62 tables", "Split");
  }

  @Test
  void roleNeedsReplication() {
    source.execute(TABLE);
    source.execute(
        "ALTER TABLE t OWNER TO " + loginAs(""),
        "GRANT CREATE ON DATABASE %s TO PUBLIC".formatted(source.name()));
    runSqlOf(problemOn("connection.user"));
    assertThat(capture.validate()).isEmpty();
  }

  @Test
  void serverNeedsLogicalDecodingAndAFreeSlot() {
    try (Engine server =
            Servers.privatePostgres(
                Map.of(
                    "wal_level",
                    "replica",
                    "max_replication_slots",
                    "0",
                    "synchronous_standby_names",
                    "*",
                    "synchronous_commit",
                    "local"));
        Database database = new Database(server, "plain")) {
      database.execute(TABLE);
      capture.set(database.connectionConfig());

      assertThat(capture.validate().get("connection.url"))
          .anyMatch(problem -> problem.contains("ALTER SYSTEM SET wal_level = logical"))
          .anyMatch(problem -> problem.contains("ALTER SYSTEM SET synchronous_standby_names"))
          .anyMatch(problem -> problem.contains("ALTER SYSTEM SET max_replication_slots"));
    }
  }

  @Test
  void tablesThatKafkaWouldPutOnOneTopicAreRefused() {
    source.execute(
        "CREATE SCHEMA a; CREATE SCHEMA a_b",
        "CREATE TABLE a.b_c (id int PRIMARY KEY); CREATE TABLE a_b.c (id int PRIMARY KEY)");
    capture.set("tables", "a*.*");
    assertThat(problemOn("tables")).contains("a.b_c", "a_b.c");
  }

  @Test
  void passwordInTheUrlReachesNoMessageOrLog() throws IOException {
    String secret = "marker-" + pipeline.prefix();
    String url = source.login().url();
    for (String typed :
        List.of(
            url + "?password=" + secret,
            url + "/extra?password=" + secret,
            url.replaceFirst(":\\d+/", ":x/") + "?password=" + secret,
            url + "?password=" + secret + "%",
            url.replace("//", "//user:" + secret + "@"))) {
      capture.set("connection.url", typed);
      assertThat(capture.validate()).isNotEmpty().asString().doesNotContain(secret);
    }
    assertThat(Files.readString(pipeline.worker().log())).doesNotContain(secret);
  }
}
