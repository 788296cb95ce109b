package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Snapshots, where PostgreSQL's own orders, locks and visibility come in. */
class SnapshotIT extends PostgresCase {
  @Test
  void onlyTheDatabaseOrdersKeys() {
    Map<String, String> keys =
        Map.of(
            "citext", "'ant', 'Bee', 'cat', 'Dog', 'eel'",
            "mood", "'z', 'a', 'm'",
            "feeling", "'z', 'a', 'm'",
            "numeric", "10, 9, 1.50, 'NaN', 'Infinity', '-Infinity', 0",
            "float8", "0.1, 0.30000000000000004, 0.3, 'NaN', '-Infinity', '-0'",
            "timestamptz",
                "'infinity', '-infinity', '0044-03-15 BC', '2024-03-10 09:30:00.000001Z', '2024-03-10 09:30Z'",
            "bytea", "'', '\\x00', '\\xff', '\\x005c', '\\x0a'",
            "char(3)", "'a', 'a b', '', E'\\t'",
            "text", "'', ' ', E'\\\\', E'a\\nb', '''; --', 'NULL', '%2B +', '😀'",
            "int[]", "'{}', '{1}', '{1,NULL}', '{{1},{2}}', '[0:0]={1}'");
    source.execute(
        "CREATE EXTENSION citext",
        "CREATE TYPE mood AS ENUM ('z', 'm', 'a')",
        "CREATE DOMAIN feeling AS mood");
    List<String> tables = new ArrayList<>();
    keys.forEach(
        (type, values) -> {
          String table = "by_" + type.replaceAll("\\W", "");
          tables.add(table);
          source.execute(
              "CREATE TABLE %s (id %s PRIMARY KEY, n int)".formatted(table, type),
              "INSERT INTO %s VALUES (%s)".formatted(table, values.replace(", ", "), (")));
        });
    capture.set("snapshot.chunk.rows", 1);
    pipeline.start().awaitMirrored(tables.toArray(String[]::new));

    tables.forEach(
        table ->
            source.execute(
                "UPDATE %s SET n = 1".formatted(table),
                "DELETE FROM %1$s WHERE ctid = (SELECT ctid FROM %1$s ORDER BY id DESC LIMIT 1)"
                    .formatted(table)));
    pipeline.awaitMirrored(tables.toArray(String[]::new));
  }

  @Test
  void keyThatChangesOnlyItsSpellingFollows() {
    source.execute("CREATE TABLE t (id numeric PRIMARY KEY)", "INSERT INTO t VALUES (1.0)");
    pipeline.start().awaitMirrored("t");
    source.execute("UPDATE t SET id = 1.00");
    pipeline.awaitMirrored("t");
  }

  @Test
  void lockedTableHoldsUpNoOther() {
    source.execute(
        TABLE, THREE_ROWS, "CREATE TABLE u (id int PRIMARY KEY)", "INSERT INTO u VALUES (1)");
    startSettled("t", "u");
    try (Session ddl = source.open()) {
      ddl.execute("BEGIN", "LOCK t");
      capture.set("snapshot.version", 2).start();
      pipeline.await("u's snapshot", () -> snapshotsOf("u") == 2);
      assertThat(snapshotsOf("t")).isEqualTo(1);
      ddl.execute("ALTER TABLE t ALTER n TYPE int USING n + 1", "COMMIT");
    }
    pipeline.awaitMirrored("t");
  }

  @Test
  void rowsWhoseSizeJumpsAreReadInShorterChunks() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "INSERT INTO t SELECT i, repeat('v', CASE WHEN i > 1500 THEN 200000 ELSE 1 END) FROM generate_series(1, 1560) i");
    capture.set("buffer.bytes", 2 << 20);
    pipeline.start().awaitMirrored("t");
    assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(1560);
  }

  @Test
  void rowLevelSecurityIsAnErrorNotAnEmptySnapshot() {
    source.execute(TABLE, THREE_ROWS);
    String role = loginAs("REPLICATION");
    source.execute("GRANT SELECT ON t TO " + role);
    runSqlOf(problemOn("publication.name"));
    startSettled("t");
    source.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY");

    String trace = capture.awaitHeldTables();
    assertThat(trace).contains("row-level security");
    pipeline.awaitAsserted(
        () ->
            assertThat(capture.advice("tables"))
                .singleElement()
                .asString()
                .contains("row-level security"));
    assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(3);

    runSqlOf(trace);
    pipeline.await("a second snapshot", () -> snapshotsOf("t") == 2);
    pipeline.awaitMirrored("t");
  }

  @Test
  void declaredKeyThatIsNotUniqueHoldsItsTable() {
    source.execute(
        "CREATE TABLE t (email text NOT NULL)",
        "ALTER TABLE t REPLICA IDENTITY FULL",
        "INSERT INTO t VALUES ('a'), ('marker'), ('marker')");
    capture.set("table.public.t.key.columns", "EMAIL").set("snapshot.chunk.rows", 2).start();

    assertThat(capture.awaitHeldTables())
        .contains("public.t: two rows have the same key", "key.columns")
        .doesNotContain("marker");
  }
}
