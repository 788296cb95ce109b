package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The ways around a trigger that only PostgreSQL has. */
class PostgresTriggersIT extends PollingCase {
  PostgresTriggersIT() {
    super(Source.POSTGRES, Method.TRIGGER);
  }

  @Test
  void replicaRoleDisabledTriggersAndPartitionsHideNoChange() {
    source.execute(
        """
        CREATE TABLE t ("it's \\ $id$" int PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED);
        INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
        CREATE TABLE p (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
        CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10);
        INSERT INTO p VALUES (1, 1), (2, 2);
        CREATE PUBLICATION everything FOR ALL TABLES""");
    startSettled("t", "p");
    apply(
        "SET session_replication_role = replica; DELETE FROM t WHERE n = 1; INSERT INTO p1 VALUES (3, 3); RESET session_replication_role");
    apply(
        "CREATE TABLE p2 PARTITION OF p FOR VALUES FROM (10) TO (20); UPDATE p SET id = 11 WHERE id = 1");
    awaitSettled();
    assertThat(snapshotsOf("t") + snapshotsOf("p")).isEqualTo(2);

    apply(
        "ALTER TABLE t DISABLE TRIGGER USER; DELETE FROM t WHERE n = 2; ALTER TABLE t ENABLE TRIGGER USER");
    String trigger = source.value("SELECT tgname FROM pg_trigger WHERE tgrelid = 'p1'::regclass");
    apply(
        "ALTER TABLE p1 DISABLE TRIGGER %1$s; DELETE FROM p WHERE id = 2; ALTER TABLE p1 ENABLE ALWAYS TRIGGER %1$s"
            .formatted(trigger));
    apply("TRUNCATE p2");
    apply("SET session_replication_role = replica; TRUNCATE t; RESET session_replication_role");
  }

  @Test
  void databaseThatGoesBackInTimeIsSnapshottedAgain() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    String shadow = source.value("SELECT tablename FROM pg_tables WHERE tablename LIKE '%changes'");
    source.execute(
        "CREATE TEMP TABLE backup AS SELECT * FROM " + shadow, "INSERT INTO t VALUES (4, 4)");
    pipeline.awaitMirrored("t");
    awaitSettled();
    capture.stop();
    source.execute(
        "DELETE FROM t WHERE id = 4; DELETE FROM %1$s; INSERT INTO %1$s SELECT * FROM backup"
            .formatted(shadow));
    capture.resume();
    pipeline.awaitMirrored("t");
  }

  @Test
  void swapsAttachedPartitionsRenamedLabelsAndRevokedRightsFailNoWrite() {
    String owner = pipeline.prefix() + "_owner";
    source.execute(
        """
        CREATE USER %1$s PASSWORD 'owner-secret'; CREATE SCHEMA cdc; GRANT ALL ON SCHEMA cdc, public TO %1$s; SET ROLE %1$s;
        CREATE TYPE e AS ENUM ('a'); CREATE TABLE t (id e PRIMARY KEY, n int); INSERT INTO t VALUES ('a', 1);
        CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE p1 (id int PRIMARY KEY); INSERT INTO p1 VALUES (1)"""
            .formatted(owner));
    capture
        .set("connection.user", owner)
        .set("connection.password", "owner-secret")
        .set("shadow.schema", "CDC")
        .set("tables.exclude", "public.old*");
    startSettled("t", "p", "p1");
    apply(
        "ALTER TABLE p ATTACH PARTITION p1 FOR VALUES FROM (0) TO (10); INSERT INTO p VALUES (2)");

    capture.stop();
    source.execute("UPDATE t SET n = 2", "ALTER TYPE e RENAME VALUE 'a' TO 'b'");
    capture.resume();
    pipeline.awaitMirrored("t");
    apply(
        "ALTER TABLE t RENAME TO old; CREATE TABLE t (LIKE old INCLUDING ALL); INSERT INTO t VALUES ('b', 3)");
    apply("ALTER TABLE old RENAME id TO other; UPDATE old SET n = 4");
    pipeline.await(
        "the old table's triggers to go",
        () ->
            source.number("SELECT count(*) FROM pg_trigger WHERE tgrelid = 'old'::regclass") == 0);

    source.execute("RESET ROLE; REVOKE ALL ON SCHEMA cdc FROM " + owner, "UPDATE t SET n = 5");
    assertThat(pipeline.awaitFailure()).containsIgnoringCase("cdc");
  }

  private void apply(String sql) {
    source.execute(sql);
    pipeline.awaitMirrored("t", "p");
  }
}
