package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.sink.ExportRig.NOTES;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.masking.MirrorRewrite;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What drift, ranges, shards, masks and lost files mean for an export. */
class ExportChangesTest {
  @TempDir Path temp;
  @AutoClose private ExportRig rig;
  private Script notes;

  @BeforeEach
  void begin() {
    rig = new ExportRig(temp.resolve("exports"), false);
    notes = rig.notes;
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonlines"})
  void filesFollowTheirTablesColumns(String format) {
    rig.config.put("file.format", format);
    notes.snapshot(row(1, "a", "x"), row(2, "b", "y")).update(1, "c", CELL);
    notes.columns("id bigint", "note text", "story text").renamed("body", "story");
    notes.insert(1L << 40, "d", "z");
    notes.columns("id bigint", "story text", "rank integer").renamed("body", "story").added("rank");
    notes.update(2L, CELL, 7);
    rig.run();

    assertThat(rig.folder.rebuilt("", "id", "story", "rank"))
        .containsExactlyInAnyOrder("1 x null", "2 y 7", "1099511627776 z null");
    try (SinkInspector target = rig.inspector()) {
      MirrorRows rows = target.rows(notes.shape(), "t");
      assertThat(rows.tally().rows()).isEqualTo(3);
      assertThat(
              rows.find(List.of(row(1L, "x", null), row(2L, "y", 7), row(2L, null, 7)), Set.of()))
          .extracting(MirrorRows.Found::same)
          .containsExactly(true, true, false);
    }
  }

  @Test
  void aChangeThatOldFilesCannotFollowHoldsTheTableUntilTheyHaveGone() throws IOException {
    notes.snapshot(row(1, "a", "x"), row(2, "z", "x")).key("note").update(2, "b", "x");
    assertThatThrownBy(rig::run)
        .hasMessageContainingAll("its key is not", "move the table's files away from " + temp)
        .message()
        .doesNotContain("run this");

    rig.config.put("block.action", "pause");
    InProcessSink task = rig.start();
    rig.catchUp(task);
    deleteFiles();
    Wait.until(
        "the task to try the table again",
        () -> {
          rig.catchUp(task);
          return rig.state().equals("gap");
        });

    notes.snapshot(row(1, "a", "x"), row(2, "b", "x"));
    rig.catchUp(task);
    assertThat(rig.rows()).containsExactlyInAnyOrder("1 a x", "2 b x");
    assertThat(rig.state()).isEqualTo("streaming");
  }

  @Test
  void aRefreshTakesAnyColumnsAndAnyFormat() {
    notes.reading(Scope.SWAP).snapshot(row(1, "a", "x"));
    notes.columns("id text", "remark integer").key().begin(row("k", 5));
    rig.run();
    assertThat(rig.rows()).containsExactly("1 a x");

    notes.finish(row("k", 5));
    rig.run();
    assertThat(rig.folder.query("SELECT id, remark FROM events")).containsExactly("k 5", "k 5");

    rig.config.put("file.format", "csv");
    notes.snapshot(row("l", 6));
    rig.run();
    assertThat(rig.folder.files()).containsExactly("public/notes/data.csv");
  }

  @Test
  void changesAreNotAddedInAFormThatAReaderWouldMiss() {
    rig.config.putAll(Map.of("file.format", "csv", "csv.header", "false"));
    notes.snapshot(row(1, "a", "x"));
    rig.run();

    notes.columns("id integer", "note text", "body text", "more text").insert(2, "b", "x", "y");
    assertThatThrownBy(rig::run).hasMessageContaining("with no header");
    rig.config.put("file.format", "parquet");
    assertThatThrownBy(rig::run).hasMessageContainingAll("are csv", "that are parquet");
    assertThat(rig.folder.files()).hasSize(1);
  }

  @Test
  void aValueThatParquetCannotHoldNamesItsMapping() {
    notes.columns("id integer", "at date").snapshot(row(1, new Literal("infinity")));
    assertThatThrownBy(rig::run).hasMessageContainingAll("column at", "column.types=at:text");
    assertThat(rig.folder.allFiles()).allMatch(name -> name.endsWith(".ledger"));

    rig.config.put("column.types", "at:text");
    rig.run();
    assertThat(rig.folder.query("SELECT \"at\" FROM events")).containsExactly("infinity");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void aRangeOfATableWithNoKeyIsTakenOutOfItsFiles(String format) {
    rig.config.put("file.format", format);
    notes.columns("at timestamp with time zone", "note text").key().reading(Scope.SWAP);
    notes.snapshot(
        row("2024-01-01T00:00:00Z", "old"),
        row("2023-12-31T23:59:59.5Z", "kept"),
        row(null, "kept"));
    notes.reading(Scope.parse("swap 2024-01-01T00:00:00Z * at"));
    notes.snapshot(row("2025-01-01T00:00:00Z", "new"));
    rig.run();

    assertThat(rig.folder.query("SELECT note FROM events"))
        .containsExactlyInAnyOrder("kept", "kept", "new");
  }

  @Test
  void aSweptRangeIsAGapIfSomeFilesAreMissing() throws IOException {
    rig.config.putAll(Map.of("file.max.rows", "1", "block.action", "pause"));
    notes.snapshot(row(1, "a", "x"), row(9, "b", "x"));
    rig.run();
    Files.delete(rig.folder.path().resolve(rig.folder.files().get(0)));

    notes.sweep(new Scope.Range("id", "0", "5"), row(9, "b", "x"));
    rig.run();

    assertThat(rig.state()).isEqualTo("gap");
  }

  @Test
  void aRunningTaskAddsNothingToAnExportWhoseFilesHaveGone() throws IOException {
    rig.config.put("block.action", "pause");
    InProcessSink task = rig.start();
    notes.snapshot(row(1, "a", "x"), row(2, "b", "x"));
    rig.catchUp(task);
    deleteFiles();

    notes.insert(3, "c", "x");
    rig.catchUp(task);

    assertThat(rig.state()).isEqualTo("gap");
    assertThat(rig.folder.files()).isEmpty();
  }

  @Test
  void aReaderMayTakeTheFilesAwayIfGapsAreAllowed() throws IOException {
    rig.config.put("gaps.allowed", "true");
    notes.snapshot(row(1, "a", "x"));
    rig.run();
    deleteFiles();

    notes.insert(2, "b", "x");
    rig.run();

    assertThat(rig.rows()).containsExactly("2 b x");
    assertThat(rig.state()).isEqualTo("streaming");
  }

  @Test
  void eachShardReplacesOnlyItsOwnFiles() {
    rig.config.putAll(
        Map.of("target.path", "notes/", "shard.column", "shop", "shard.value", "{schema}"));
    TableId other = new TableId("south", "notes");
    Script south = rig.script("u", other);
    notes.reading(Scope.SWAP).snapshot(row(1, "old", "x")).snapshot(row(1, "new", "x"));
    south.snapshot(row(1, "gone", "x")).truncate().insert(2, "b", "x");
    south.columns("id integer", "remark text", "body text").renamed("note", "remark");
    south.insert(3, "c", "x");
    rig.run();

    assertThat(rig.folder.query("SELECT shop, _op, id, note, remark FROM events"))
        .containsExactlyInAnyOrder(
            "public S 1 new null",
            "south S 1 null gone",
            "south T null null null",
            "south I 2 null b",
            "south I 3 null c");
    try (SinkInspector target = rig.inspector()) {
      assertThat(target.rows(south.shape(), "u").tally().rows()).isEqualTo(2);
      target.deleteShard(target.ledger(List.of(other)).get(0));
    }
    assertThat(rig.folder.query("SELECT shop FROM events")).containsExactly("public");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonlines"})
  void aRewriteTakesHiddenValuesOutOfOldFiles(String format) {
    rig.config.putAll(Map.of("file.format", format, "block.action", "pause"));
    notes.snapshot(row(1, "clear", "secret")).update(1, "clear", CELL);
    rig.run();
    List<String> old = rig.folder.files();
    notes
        .columns("id integer", "note text")
        .hiding(Map.of("note", "fixed:***", "body", "excluded"));
    notes.snapshot(row(1, "***"));

    try (SinkInspector target = rig.inspector()) {
      for (MirrorRewrite.Step step :
          List.of(MirrorRewrite.Step.APPROVE, MirrorRewrite.Step.REWRITE)) {
        rig.run();
        LedgerSummary entry = target.ledger(List.of(NOTES)).get(0);
        assertThat(target.rewriteStep(entry, true)).isEqualTo(step);
        if (step == MirrorRewrite.Step.APPROVE) {
          target.approveRewrite(entry);
        } else {
          target.rewrite(entry, column -> Optional.of(value -> "***"));
          assertThat(target.rewriteStep(entry, true)).isEqualTo(MirrorRewrite.Step.NONE);
        }
      }
    }

    assertThat(rig.folder.files()).containsAll(old);
    assertThat(rig.folder.query("SELECT * FROM events WHERE _op <> 'T'"))
        .hasSize(3)
        .allMatch(row -> row.startsWith("1 *** ") && !row.matches(".*(secret|body).*"));
  }

  @Test
  void aSpoiltFileIsNamedWithoutItsValues() throws IOException {
    rig.config.put("file.format", "jsonlines");
    notes.snapshot(row(1, "a", "x"));
    rig.run();
    Path file = rig.folder.path().resolve(rig.folder.files().get(0));
    Files.writeString(file, "{\"id\": confidential}");

    try (SinkInspector target = rig.inspector()) {
      assertThatThrownBy(() -> target.rows(notes.shape(), "t").tally())
          .hasMessageContaining(file.toString())
          .hasNoCause()
          .message()
          .doesNotContain("confidential");
    }
  }

  @Test
  void aPreviewSaysWhereTheFilesGoAndWritesNothing() {
    Column id = new Column("id", ColumnType.of(Kind.INT32));
    try (SinkInspector target = rig.inspector()) {
      assertThat(target.ddl(new Shape(NOTES, List.of(id), List.of(0)), "t"))
          .containsExactly(
              "-- %s/exports/public/notes/: write files with the columns id int".formatted(temp));
    }
    assertThat(temp).isEmptyDirectory();
  }

  private void deleteFiles() throws IOException {
    for (String name : rig.folder.files()) {
      Files.delete(rig.folder.path().resolve(name));
    }
  }
}
