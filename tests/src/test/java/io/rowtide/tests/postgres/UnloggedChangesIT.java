package io.rowtide.tests.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL that changes rows without logging them costs a snapshot; other DDL costs none. */
class UnloggedChangesIT extends PostgresCase {
  private static final String PLAIN =
      """
      CREATE TABLE %1$s (id int PRIMARY KEY, n int, s varchar(10), m %1$s_mood);
      INSERT INTO %1$s VALUES (1, 1, 'a', 'sad'), (11, 2, 'b', 'ok')""";
  private static final String PARTITIONED =
      """
      CREATE TABLE %1$s (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
      CREATE TABLE %1$s_low PARTITION OF %1$s FOR VALUES FROM (0) TO (10);
      CREATE TABLE %1$s_high (n int, id int NOT NULL);
      ALTER TABLE %1$s ATTACH PARTITION %1$s_high FOR VALUES FROM (10) TO (20);
      INSERT INTO %1$s VALUES (1, 1), (2, 2), (11, 3)""";
  private static final String NEW_PARTITION =
      "CREATE TABLE @_new PARTITION OF @ FOR VALUES FROM (20) TO (30);";
  private static final String ATTACH =
      "ALTER TABLE @ ATTACH PARTITION @_new FOR VALUES FROM (20) TO (30);";

  /** By table; an at sign stands for its name, and one that begins with p is partitioned. */
  private static final Map<String, String> CHANGE_VALUES =
      Map.ofEntries(
          Map.entry("constant_default", "ALTER TABLE @ ADD tier int DEFAULT 4"),
          Map.entry(
              "dropped_default",
              "ALTER TABLE @ ADD tier int DEFAULT 4; ALTER TABLE @ ALTER tier DROP DEFAULT"),
          Map.entry("volatile_default", "ALTER TABLE @ ADD r float8 DEFAULT random()"),
          Map.entry("rewritten", "ALTER TABLE @ ALTER n TYPE int USING n * 10"),
          Map.entry("added_again", "ALTER TABLE @ DROP n; ALTER TABLE @ ADD n int"),
          Map.entry(
              "briefly_there",
              "ALTER TABLE @ ADD x int; UPDATE @ SET x = 7; ALTER TABLE @ DROP x; ALTER TABLE @ ADD x int"),
          Map.entry(
              "name_reused",
              "ALTER TABLE @ ADD x int; UPDATE @ SET x = 7; ALTER TABLE @ RENAME x TO y; ALTER TABLE @ ADD x int"),
          Map.entry(
              "new_label_renamed",
              "ALTER TYPE @_mood ADD VALUE 'hapy'; COMMIT; UPDATE @ SET m = 'hapy'; ALTER TYPE @_mood RENAME VALUE 'hapy' TO 'happy'"),
          Map.entry("label_renamed", "ALTER TYPE @_mood RENAME VALUE 'sad' TO 'blue'"),
          Map.entry(
              "recreated",
              "DROP TABLE @; CREATE TABLE @ (id int PRIMARY KEY, n int, s varchar(10), m @_mood); INSERT INTO @ VALUES (5)"),
          Map.entry(
              "swapped",
              "CREATE TABLE @_new (LIKE @ INCLUDING ALL); INSERT INTO @_new VALUES (5); ALTER TABLE @ RENAME TO @_old; ALTER TABLE @_new RENAME TO @"),
          Map.entry(
              "unpublished",
              "ALTER PUBLICATION # DROP TABLE @; DELETE FROM @ WHERE id = 1; ALTER PUBLICATION # ADD TABLE @"),
          Map.entry("p_default", "ALTER TABLE @ ADD tier int DEFAULT 4"),
          Map.entry("p_detached", "ALTER TABLE @ DETACH PARTITION @_low"),
          Map.entry("p_dropped", "DROP TABLE @_high"),
          Map.entry("p_truncated", "TRUNCATE @_low"),
          Map.entry(
              "p_attached",
              "CREATE TABLE @_new (LIKE @); INSERT INTO @_new VALUES (21, 4);" + ATTACH),
          Map.entry(
              "p_came_and_went", NEW_PARTITION + "INSERT INTO @ VALUES (21, 4); DROP TABLE @_new"),
          Map.entry(
              "p_new_truncated",
              NEW_PARTITION + "INSERT INTO @ VALUES (21, 4); COMMIT; TRUNCATE @_new"));

  /** Those of the changes that cost a reading of one range, in place of a snapshot. */
  private static final Set<String> IN_A_RANGE =
      Set.of("p_detached", "p_dropped", "p_truncated", "p_attached", "p_new_truncated");

  private static final Map<String, String> KEEP_VALUES =
      Map.ofEntries(
          Map.entry("nullable_added", "ALTER TABLE @ ADD z int; UPDATE @ SET z = 1 WHERE id = 1"),
          Map.entry(
              "later_default",
              "ALTER TABLE @ ALTER n SET DEFAULT 9; INSERT INTO @ VALUES (3, NULL)"),
          Map.entry(
              "indexed", "CREATE INDEX ON @ (n); ALTER TABLE @ ALTER n SET NOT NULL; ANALYZE @"),
          Map.entry("vacuumed", "VACUUM FULL @"),
          Map.entry("truncated", "TRUNCATE @; INSERT INTO @ VALUES (3)"),
          Map.entry(
              "label_added",
              "ALTER TYPE @_mood ADD VALUE 'glad' BEFORE 'ok'; COMMIT; UPDATE @ SET m = 'glad'"),
          Map.entry(
              "p_written",
              "UPDATE @ SET id = 12 WHERE id = 1; UPDATE @ SET n = 0; DELETE FROM @ WHERE id = 2"),
          Map.entry("p_created", NEW_PARTITION + "INSERT INTO @ VALUES (21, 4)"),
          Map.entry("p_attached_empty", "CREATE TABLE @_new (LIKE @);" + ATTACH));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tableIsReadAgainWhenAndOnlyWhenValuesMayHaveChanged(boolean whileStopped) {
    Map<String, String> all = new TreeMap<>(CHANGE_VALUES);
    all.putAll(KEEP_VALUES);
    for (String table : all.keySet()) {
      source.execute(
          "CREATE TYPE %s_mood AS ENUM ('sad', 'ok')".formatted(table),
          (table.startsWith("p_") ? PARTITIONED : PLAIN).formatted(table));
    }
    String[] tables = all.keySet().toArray(String[]::new);
    capture.set("tables", Stream.of(tables).map(table -> "public." + table).collect(joining(",")));
    startSettled(tables);

    if (whileStopped) {
      stopCapture();
    }
    all.forEach((table, ddl) -> source.execute(ddl.replace("@", table).replace("#", slot)));
    capture.resume();

    pipeline.awaitMirrored(tables);
    awaitSettled();
    pipeline.awaitMirrored(tables);
    assertThat(KEEP_VALUES.keySet()).filteredOn(table -> snapshotsOf(table) != 1).isEmpty();
    assertThat(CHANGE_VALUES.keySet())
        .filteredOn(table -> snapshotsOf(table) < 2)
        .containsExactlyInAnyOrderElementsOf(IN_A_RANGE);
  }

  @Test
  void globCapturesAPartitionedTableUnderItsOwnNameAlone() {
    source.execute(PARTITIONED.formatted("p"));
    startSettled("p");
    source.execute(
        "INSERT INTO p_low VALUES (3, 3)", "TRUNCATE p; INSERT INTO p_high VALUES (0, 15)");

    pipeline.awaitMirrored("p");
    assertThat(pipeline.topics().names())
        .filteredOn(topic -> topic.startsWith(pipeline.prefix()))
        .containsExactly(pipeline.topic("p"));
  }

  @Test
  void columnThatComesBackLongAfterItWasDroppedLosesItsOldValues() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    // The sink would block on the drop.
    pipeline.sinkConnector().stop();
    source.execute("ALTER TABLE t DROP n");
    awaitSettled();
    assertThat(snapshotsOf("t")).isEqualTo(1);

    source.execute("ALTER TABLE t ADD n int");

    pipeline.await("a second snapshot", () -> snapshotsOf("t") == 2);
    assertThat(events("t").get(events("t").size() - 1).at("/after/n").isNull()).isTrue();
  }
}
