package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Writers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** DDL that changes rows without logging them costs a snapshot; other DDL costs none. */
@ParameterizedClass
@EnumSource(Flavor.class)
class BinlogDdlIT extends BinlogCase {
  private static final String COLUMNS =
      "(id int PRIMARY KEY, n decimal(6,2), s varchar(10), e enum('a','b'))";
  private static final String PARTITIONS =
      " PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN (20))";

  /** By table; an at sign stands for its name, and one that begins with p is partitioned. */
  private static final Map<String, String> CHANGE_VALUES =
      Map.ofEntries(
          Map.entry(
              "with_default",
              "ALTER TABLE @ ADD tier int DEFAULT 4; ALTER TABLE @ ALTER tier DROP DEFAULT"),
          Map.entry("not_null", "ALTER TABLE @ ADD tier int NOT NULL"),
          Map.entry(
              "computed", "ALTER TABLE @ ADD g int AS (id * 2); INSERT INTO @ (id) VALUES (3)"),
          Map.entry(
              "rounded",
              "ALTER TABLE @ MODIFY n decimal(6,0); ALTER TABLE @ MODIFY n decimal(6,2)"),
          Map.entry(
              "cut",
              "SET sql_mode = ''; ALTER TABLE @ MODIFY s varchar(0); ALTER TABLE @ MODIFY s varchar(10); SET sql_mode = DEFAULT"),
          Map.entry("added_again", "ALTER TABLE @ DROP e, ADD e enum('a','b')"),
          Map.entry("relabelled", "ALTER TABLE @ MODIFY e enum('A','b')"),
          Map.entry(
              "recreated",
              "DROP TABLE @; CREATE TABLE @ " + COLUMNS + "; INSERT INTO @ (id) VALUES (5)"),
          Map.entry(
              "swapped",
              "CREATE TABLE _@_gho LIKE @; ALTER TABLE _@_gho ADD z int; INSERT INTO _@_gho (id, z) VALUES (5, 5); RENAME TABLE @ TO _@_del, _@_gho TO @; UPDATE @ SET z = 6"),
          Map.entry(
              "unlogged",
              "SET sql_log_bin = 0; ALTER TABLE @ ADD tier int DEFAULT 4; SET sql_log_bin = 1"),
          Map.entry("p_dropped", "ALTER TABLE @ DROP PARTITION low"),
          Map.entry("p_truncated", "ALTER TABLE @ TRUNCATE PARTITION low"),
          Map.entry(
              "p_exchanged",
              "CREATE TABLE _@_new "
                  + COLUMNS
                  + "; ALTER TABLE @ EXCHANGE PARTITION low WITH TABLE _@_new"));

  /** Those of the changes that cost a reading of one range, in place of a snapshot. */
  private static final Set<String> IN_A_RANGE = Set.of("p_dropped", "p_truncated", "p_exchanged");

  private static final Map<String, String> KEEP_VALUES =
      Map.ofEntries(
          Map.entry(
              "nullable_added", "ALTER TABLE @ ADD z int FIRST; UPDATE @ SET z = 1 WHERE id = 1"),
          Map.entry(
              "indexed",
              "CREATE INDEX i ON @ (n); ALTER TABLE @ ALTER n SET DEFAULT 9; ANALYZE TABLE @; OPTIMIZE TABLE @"),
          Map.entry("truncated", "/* é */ truncate `@`; INSERT INTO @ (id) VALUES (3)"),
          Map.entry(
              "label_added", "ALTER TABLE @ MODIFY e enum('a','b','c'); UPDATE @ SET e = 'c'"),
          Map.entry(
              "ensured",
              "CREATE TABLE IF NOT EXISTS @ (id int PRIMARY KEY); CREATE VIEW v AS SELECT * FROM @"),
          Map.entry(
              "p_added",
              "ALTER TABLE @ ADD PARTITION (PARTITION top VALUES LESS THAN (30)); UPDATE @ SET id = 21 WHERE id = 1"));

  BinlogDdlIT(Flavor flavor) {
    super(flavor, flavor.shared());
  }

  @Test
  void tableIsReadAgainWhenAndOnlyWhenValuesMayHaveChanged() {
    Map<String, String> all = new TreeMap<>(CHANGE_VALUES);
    all.putAll(KEEP_VALUES);
    for (String table : all.keySet()) {
      source.execute(
          "CREATE TABLE " + table + COLUMNS + (table.startsWith("p_") ? PARTITIONS : ""),
          "INSERT INTO " + table + " VALUES (1, 1.25, 'a', 'a'), (11, 2.5, 'b', 'b')");
    }
    String[] tables = all.keySet().toArray(String[]::new);
    startSettled(tables);

    capture.stop();
    all.forEach((table, ddl) -> source.execute(ddl.replace("@", table).split("; ", -1)));
    capture.resume();

    awaitSettled();
    pipeline.awaitMirrored(tables);
    assertThat(KEEP_VALUES.keySet()).filteredOn(table -> snapshotsOf(table) != 1).isEmpty();
    assertThat(CHANGE_VALUES.keySet())
        .filteredOn(table -> snapshotsOf(table) < 2)
        .containsExactlyInAnyOrderElementsOf(IN_A_RANGE);
    assertThat(pipeline.topics().names())
        .noneMatch(topic -> topic.contains("_gho") || topic.contains("_del"));
  }

  @Test
  void tablesThatComeAndSwapWhileStreamingAreFollowed() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");

    try (Writers writers = new Writers(source, 1, Writers.mixed("t", 20))) {
      source.execute(
          "CREATE TABLE `Late ``é` (`order` int PRIMARY KEY)", "INSERT INTO `Late ``é` VALUES (1)");
      source.execute(
          "CREATE TABLE _t_new LIKE t",
          "ALTER TABLE _t_new ADD z int DEFAULT 3",
          "INSERT INTO _t_new (id, n) VALUES (100, 1)");
      source.execute("RENAME TABLE t TO _t_old, _t_new TO t", "DROP TABLE _t_old");
      writers.awaitMore(30);
    }
    pipeline.awaitMirrored("t", "Late `é");

    inSession("SET NAMES utf8mb4", "TRUNCATE `Late ``é`");
    pipeline.awaitMirrored("Late `é");
  }

  @Test
  void tableIsRefusedWithTheSqlThatMakesItRun() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int) ENGINE = MyISAM",
        THREE_ROWS,
        "CREATE TABLE keyless (n int)");
    assertThat(problemOn("tables")).contains("MyISAM");
    String key = "table.%s.keyless.key.columns".formatted(source.name());
    capture.set(key, "n");
    capture.validate().values().forEach(problems -> runSqlOf(problems.get(0)));

    String user = loginAsNewUser("");
    source.execute("GRANT INSERT ON %s.* TO %s".formatted(source.name(), user));
    Map<String, List<String>> problems = capture.validate();
    assertThat(problems).containsOnlyKeys("connection.user", "tables");
    problems.values().stream().flatMap(List::stream).forEach(this::runSqlOf);

    pipeline.start().awaitMirrored("t", "keyless");
  }
}
