package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.StoredOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which tables are captured, and that publishing them never hurts the application. */
class PublicationIT extends PostgresCase {
  private List<String> published() {
    return source.column(
        "SELECT tablename FROM pg_publication_tables WHERE pubname = ? ORDER BY 1", slot);
  }

  @Test
  void onlyChosenTablesWithAKeyArePublished() {
    source.execute(
        TABLE, "CREATE TABLE u (LIKE t INCLUDING ALL)", "CREATE TABLE keyless AS SELECT 1 n");
    startSettled("t", "u", "keyless");
    assertThat(published()).containsExactly("t", "u");
    assertThat(source.update("DELETE FROM keyless")).isEqualTo(1);

    capture.set("tables.exclude", "public.keyless, public.u").start();
    pipeline.await("u to leave", () -> published().equals(List.of("t")));
  }

  @Test
  void tableThatMatchesLaterJoinsWithItsRows() {
    source.execute(TABLE);
    startSettled("t");
    source.execute(
        "CREATE TABLE late AS SELECT generate_series(1, 5) id; ALTER TABLE late ADD PRIMARY KEY (id)");
    pipeline.awaitMirrored("late");
    source.execute("DELETE FROM late WHERE id = 1");
    pipeline.awaitMirrored("late");
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  @Test
  void transactionThatWroteBeforeItsTableWasPublishedIsNotLost() {
    source.execute(TABLE, "CREATE TABLE late (id int PRIMARY KEY)", "INSERT INTO late VALUES (1)");
    capture.set("tables", "public.t");
    startSettled("t");
    try (Session early = source.open()) {
      early.execute("BEGIN", "INSERT INTO late VALUES (2)");
      capture.set("tables", "public.*").start();
      pipeline.await("late to be published", () -> published().contains("late"));
      source.execute(THREE_ROWS);
      pipeline.awaitMirrored("t");
      assertThat(pipeline.records("late")).isEmpty();
      early.execute("INSERT INTO late VALUES (3)", "COMMIT");
    }
    pipeline.awaitMirrored("late");
    source.execute("INSERT INTO late VALUES (4)");
    pipeline.awaitMirrored("late");
  }

  @Test
  void tableThatLosesItsKeyLeavesThePublicationBeforeTheNextCheck() {
    source.execute(
        TABLE,
        THREE_ROWS,
        "CREATE TABLE parted (id int PRIMARY KEY, n int) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF parted DEFAULT",
        "INSERT INTO parted TABLE t");
    capture.set("heartbeat.interval.ms", 600_000);
    pipeline.start().awaitMirrored("t", "parted");

    source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
    pipeline.await("t to take a delete", () -> source.update("DELETE FROM t") == 3);
    source.execute("ALTER TABLE parted DROP CONSTRAINT parted_pkey");
    pipeline.await("parted to take a delete", () -> source.update("DELETE FROM parted") == 3);
    assertThat(published()).isEmpty();
  }

  @Test
  void keylessTableInADbasPublicationIsMirroredAndItsFailingWritesAreNamed() {
    source.execute(
        "CREATE TABLE t (id int, n int) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF t DEFAULT",
        THREE_ROWS,
        "CREATE PUBLICATION shared FOR ALL TABLES WITH (publish_via_partition_root = true)");
    capture.set("publication.name", "shared");
    capture.advice("publication.name").forEach(this::runSqlOf);
    pipeline.start().awaitMirrored("t");

    source.execute("INSERT INTO t VALUES (1, 1)", "DELETE FROM part WHERE id = 2");

    pipeline.awaitMirrored("t");
  }

  @Test
  void namedTableThatIsDroppedIsHeldUntilItIsLeftOut() {
    source.execute(TABLE, "CREATE TABLE u (id int PRIMARY KEY)");
    capture.set("tables", "public.T, public.u");
    startSettled("t");
    source.execute("DROP TABLE t");
    assertThat(capture.awaitHeldTables()).contains("'public.T' in tables matches no table");

    capture.patch("tables.exclude", "public.t");
    pipeline.await(
        "the table to leave",
        () -> StoredOffset.of(pipeline, "t").isEmpty() && capture.offsets().size() == 1);
    assertThat(capture.failure()).isEmpty();
  }

  @Test
  void readOnlyRoleUsesThePublicationThatADbaMade() {
    source.execute(TABLE, THREE_ROWS);
    String role = loginAs("REPLICATION");
    source.execute(
        "ALTER ROLE %s SET default_transaction_read_only = on".formatted(role),
        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO " + role);
    runSqlOf(problemOn("tables"));
    runSqlOf(problemOn("publication.name"));
    capture.set("snapshot.chunk.rows", 2);
    pipeline.start().awaitMirrored("t");

    source.execute(
        "UPDATE t SET n = 0",
        "CREATE TABLE late (id int PRIMARY KEY); INSERT INTO late VALUES (1)");
    runSqlOf(capture.awaitHeldTables());

    pipeline.awaitMirrored("t", "late");
  }

  @Test
  void dbasPublicationIsNeverAltered() {
    source.execute(
        TABLE,
        THREE_ROWS,
        "CREATE TABLE theirs (id int PRIMARY KEY)",
        "CREATE PUBLICATION shared FOR TABLE t, theirs");
    capture.set("tables", "public.t").set("publication.name", "Shared");
    runSqlOf(problemOn("publication.name"));
    pipeline.start().awaitMirrored("t");

    source.execute("INSERT INTO theirs VALUES (1); DELETE FROM t WHERE id = 1");

    pipeline.awaitMirrored("t");
    assertThat(source.number("SELECT count(*) FROM pg_publication_tables")).isEqualTo(2);
    assertThat(pipeline.records("theirs")).isEmpty();
  }

  @Test
  void slotThatIsOlderThanThePublicationIsMadeAnew() {
    source.execute(
        TABLE,
        "SELECT pg_create_logical_replication_slot('%s', 'pgoutput')".formatted(slot),
        THREE_ROWS);
    pipeline.start().awaitMirrored("t");
    source.execute("UPDATE t SET n = 0");
    pipeline.awaitMirrored("t");
  }
}
