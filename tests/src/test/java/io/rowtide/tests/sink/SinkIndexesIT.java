package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.settings.IndexColumns;
import io.rowtide.tests.TypeTable;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The indexes that a config asks for. A restart has the sink look at them at once. */
class SinkIndexesIT {
  private static final String LONG_NAME = "n".repeat(62);
  private static final String NOTE = "note character varying(20)";

  static List<Target> hinderedByIndexes() {
    return Matrix.of(
        List.of(Target.values()), target -> target != Target.POSTGRES && target != Target.MARIADB);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("long")
  void theyFollowTheConfigAndLeaveTheUsersAlone(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      rig.sink.set("indexes", "note, of_another_table");
      Script notes =
          rig.table("notes", "indexes", " NOTE , (n, note), _synced_at, id")
              .columns("id integer", NOTE, "n integer")
              .snapshot(row(1, "a", 1), row(2, "b", 2));
      Script loading = small(rig.table("loading")).begin(row(1, "a"));
      Script history = small(rig.table("history", "write.mode", "history")).snapshot(row(1, "a"));
      Script refreshed = small(rig.table("refreshed")).reading(Scope.SWAP).snapshot(row(1, "a"));
      small(rig.table(LONG_NAME + "1")).snapshot(row(1, "a"));
      small(rig.table(LONG_NAME + "2")).snapshot(row(1, "a"));
      rig.table("slip", "indexes", "ntoe").snapshot(row(1, "a"));
      rig.start();
      assertThat(rig.awaitBlocked(1).get("slip")).contains("no column ntoe", "id, note");
      rig.awaitRows("SELECT count(*) FROM _rowtide_ledger WHERE inserted > 0", "6");
      rig.sink.set("table.public.slip.indexes", "id");
      rig.start();
      awaitIndexes(rig, target, "notes", "_note", "_n_note", "__synced_at");
      awaitIndexes(rig, target, "history", "_note");
      awaitIndexes(rig, target, "refreshed", "_note");
      rig.pipeline.awaitAsserted(() -> assertThat(indexes(rig, target, LONG_NAME)).hasSize(2));
      assertThat(indexes(rig, target, "loading")).isEmpty();

      notes.update(1, "b", 2).update(2, "a", 1).replayFrom(0).delete(1).insert(1, "a", 1);
      history.update(1, "b").update(1, "a");
      refreshed.snapshot(row(1, "b"), row(2, "b"));
      loading.finish(row(2, "b"));
      rig.awaitNotes("notes", "1 a", "2 a");
      rig.awaitRows("SELECT count(*) FROM history WHERE note = 'a'", "2");
      rig.awaitNotes("refreshed", "1 b", "2 b");
      rig.awaitNotes("loading", "1 a", "2 b");
      awaitIndexes(rig, target, "refreshed", "_note");

      rig.target.execute("CREATE INDEX by_hand ON history (_seq)");
      rig.sink.set("table.public.history.indexes", "_op");
      notes.columns("id integer", "note character varying(3000)").update(1, "c");
      String remedy = rig.awaitBlocked(1).get("notes");
      assertThat(remedy).contains("DROP INDEX");
      rig.runSqlOf(remedy);
      rig.start();
      rig.awaitNotes("notes", "1 c", "2 a");
      rig.start();
      awaitIndexes(rig, target, "loading", "_note");
      awaitIndexes(rig, target, "history", "by_hand", "__op");
      if (target != Target.SQLSERVER) {
        // There, so long a string has no index.
        awaitIndexes(rig, target, "notes", "_note", "__synced_at");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("hinderedByIndexes")
  void theyStayThroughRenamesAndWideningsUnderTheirOldNames(Target target) {
    try (SinkRig rig = new SinkRig(target)) {
      rig.sink.set("drift.policy", "evolve");
      Script notes =
          rig.table("notes", "indexes", "note, (n, note)")
              .columns("id integer", "gone integer", NOTE, "n integer")
              .snapshot(row(1, 1, "a", 1));
      rig.start();
      rig.awaitNotes("notes", "1 a");
      rig.start();
      awaitIndexes(rig, target, "notes", "_notes_note", "_n_note");

      // MySQL then needs a prefix. SQL Server has no index for so long a string.
      String wide = "character varying(%s)".formatted(target == Target.SQLSERVER ? 100 : 3000);
      ColumnType text =
          ColumnType.of(Kind.STRING).declaredAs(new SourceType(TypeTable.POSTGRES, wide));
      List<Column> columns =
          List.of(
              new Column("id", ColumnType.of(Kind.INT64)),
              new Column("remark", text, ColumnId.renamedFrom(ColumnId.hashOf("note"))),
              new Column("n", ColumnType.of(Kind.INT64)));
      notes
          .shape(new Shape(new TableId("public", "notes"), columns, List.of(0)))
          .insert(2L, "b", 2L);
      rig.awaitRows("SELECT remark FROM notes ORDER BY id", "a", "b");
      rig.start();
      String column = target == Target.POSTGRES ? "note" : "remark";
      awaitIndexes(rig, target, "notes", "_notes_" + column, "_n_" + column);
    }
  }

  @Test
  @Tag("long")
  void aBuildOutlastsOldTransactionsAndRestartsAndIsDoneAgainIfItIsKilled() {
    try (SinkRig rig = new SinkRig();
        Session reader = rig.target.open()) {
      String building =
          "SELECT pid FROM pg_stat_progress_create_index WHERE datname = current_database()";
      Script notes = rig.table("notes").snapshot(row(1, "a"));
      rig.start();
      rig.awaitNotes("notes", "1 a");
      reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT FROM notes");
      rig.sink.set("indexes", "note");
      rig.start();
      rig.pipeline.await("a build", () -> rig.rows(building).size() == 1);
      String first = rig.target.value(building);

      rig.start();
      notes.insert(2, "b");
      rig.awaitNotes("notes", "1 a", "2 b");
      rig.awaitRows(
          "SELECT pid FROM pg_stat_activity WHERE query LIKE 'CREATE INDEX%' AND now() - query_start > '12s' AND datname = current_database()",
          first);
      rig.target.execute("SELECT pg_terminate_backend(%s)".formatted(first));
      reader.execute("COMMIT");
      rig.awaitRows(
          "SELECT indisvalid::text FROM pg_index WHERE indrelid = 'notes'::regclass AND NOT indisprimary",
          "true");

      notes.insert(
          3, new Random(1).ints(4000, 'A', 'z').mapToObj(Character::toString).collect(joining()));
      assertThat(rig.awaitBlocked(1).get("notes")).contains("too long for", "indexes=");
      rig.sink.unset("indexes");
      rig.start();
      rig.awaitRows("SELECT length(note) FROM notes WHERE id = 3", "4000");
    }
  }

  @Test
  void postgresChoosesAMethodAndMakesWayForARenamedMirror() {
    try (SinkRig rig = new SinkRig()) {
      rig.target.execute(
          "CREATE TABLE parts (id int PRIMARY KEY, note text) PARTITION BY HASH (id)",
          "CREATE TABLE part PARTITION OF parts FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
          "CREATE TABLE own (id int PRIMARY KEY, note text); CREATE INDEX mine ON own (note, id)",
          "CREATE TABLE old (note text)",
          "CREATE INDEX _rowtide_index_%s_anew_note ON old (note)"
              .formatted(new IndexColumns(List.of("note")).id()));
      rig.sink.set("indexes", "note");
      Stream.of("parts", "own", "anew").forEach(name -> rig.table(name).snapshot(row(1, "a")));
      Script slip = rig.table("slip", "indexes", "id").snapshot(row(1, "a"));
      rig.table("documents").columns("id integer", "note jsonb").snapshot(row(1, "{}"));
      rig.table("texts").columns("id integer", "note json").snapshot(row(1, "{}"));
      rig.start();
      assertThat(rig.awaitBlocked(1).get("texts")).contains("no index for json");
      rig.awaitRows("SELECT count(*) FROM _rowtide_ledger WHERE inserted > 0", "5");
      rig.sink.set("table.public.slip.indexes", "ntoe");
      rig.start();

      awaitIndexes(rig, Target.POSTGRES, "parts", "_note");
      awaitIndexes(rig, Target.POSTGRES, "anew", "_note_2");
      rig.awaitRows(
          "SELECT count(*) FROM pg_indexes WHERE tablename = 'documents' AND indexdef ~ 'USING gin'",
          "1");
      awaitIndexes(rig, Target.POSTGRES, "own", "mine");
      awaitIndexes(rig, Target.POSTGRES, "old", "_note");

      try (SinkInspector inspector = new SinkInspector(rig.sink.config())) {
        rig.pipeline.awaitAsserted(
            () ->
                assertThat(inspector.ledger(List.of(new TableId("public", "slip"))))
                    .flatMap(mirror -> mirror.warning().map(Fault::cause).stream().toList())
                    .singleElement()
                    .asString()
                    .contains("public.slip", "no column ntoe"));
      }
      slip.insert(2, "b");
      rig.awaitNotes("slip", "1 a", "2 b");
    }
  }

  private static Script small(Script script) {
    return script.columns("id integer", NOTE);
  }

  /** Takes how the name of each index ends. */
  private static void awaitIndexes(SinkRig rig, Target target, String mirror, String... endings) {
    rig.pipeline.awaitAsserted(
        () -> {
          List<String> names = indexes(rig, target, mirror);
          assertThat(names).hasSameSizeAs(endings);
          Stream.of(endings).forEach(end -> assertThat(names).anyMatch(name -> name.endsWith(end)));
        });
  }

  /** Those of the mirrors whose names begin so, but for their keys' and the history's own. */
  private static List<String> indexes(SinkRig rig, Target target, String start) {
    String query =
        switch (target) {
          case POSTGRES -> "SELECT indexname, tablename FROM pg_indexes";
          case MYSQL, MARIADB ->
              "SELECT DISTINCT index_name, table_name FROM information_schema.statistics WHERE table_schema = DATABASE()";
          case DUCKDB -> "SELECT index_name, table_name FROM duckdb_indexes()";
          case SQLSERVER ->
              "SELECT name, OBJECT_NAME(object_id) FROM sys.indexes WHERE name IS NOT NULL";
        };
    return rig.target.rows(query).stream()
        .filter(row -> row.get(1).startsWith(start.substring(0, Math.min(start.length(), 50))))
        .map(row -> row.get(0))
        .filter(name -> name.matches("_rowtide_index_.*|by_hand|mine"))
        .toList();
  }
}
