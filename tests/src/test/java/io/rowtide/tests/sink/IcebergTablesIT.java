package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Lake;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink makes of an Iceberg table, and of what others do to one. */
class IcebergTablesIT extends IcebergRig {
  IcebergTablesIT() {
    super(Lake.Storage.FOLDER);
  }

  @Test
  void changesWaitForTheIntervalButTheEndOfASnapshotDoesNot() {
    config.put("commit.interval.ms", "3600000");
    notes.begin(row(1, "a"));
    InProcessSink task = catchUp(start());
    notes.finish(row(2, "b"));
    catchUpUntil(task, () -> !entry().snapshotting());
    notes.insert(3, "c");
    catchUp(task);
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aLostOrTornMapIsMadeAgain() throws IOException {
    snapshot(20);
    catchUp(start());
    FileUtils.deleteDirectory(lake.indexFolder().toFile());
    notes.update(1, "new");
    catchUp(start());
    Collection<File> maps = FileUtils.listFiles(lake.indexFolder().toFile(), null, true);
    assertThat(maps).hasSize(2);
    for (File map : maps) {
      byte[] bytes = Files.readAllBytes(map.toPath());
      Arrays.fill(bytes, 16, bytes.length - 8, (byte) 0);
      Files.write(map.toPath(), bytes);
    }
    notes.update(1, "newer").update(2, "new");
    catchUp(start());
    assertThat(rows("id note")).hasSize(20).contains("1 newer", "2 new");
  }

  @Test
  void aRollbackIsAGapUntilASnapshot() {
    snapshot(20);
    InProcessSink task = catchUp(start());
    long earlier = lake.table(MIRROR).currentSnapshot().snapshotId();
    notes.update(1, "new");
    catchUp(task);
    lake.table(MIRROR).manageSnapshots().rollbackTo(earlier).commit();
    assertThat(entry().status().reason()).contains("rolled back");
    notes.insert(20, "c");
    catchUp(task);
    assertThat(entry().status().state()).isEqualTo("gap");
    notes.snapshot(row(1, "new"), row(20, "c"));
    catchUp(task);
    assertThat(entry().status().state()).isEqualTo("streaming");
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 new", "20 c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  @Tag("long")
  void manyCommitsLeaveFewFiles(String format) throws IOException {
    config.putAll(
        Map.of("format.version", format, "snapshot.retention.ms", "0", "sort.by", "note DESC"));
    snapshot(40);
    InProcessSink task = catchUp(start());
    for (int commit = 0; commit < 20; commit++) {
      notes.update(commit * 7 % 40, "n" + commit);
      catchUp(task);
      assertThat(total("data-files")).isLessThan(8);
      assertThat(total("position-deletes")).isLessThan(10);
    }
    catchUpUntil(task, () -> lake.table(MIRROR).history().size() == 1);
    assertThat(lake.folder().resolve("mirror/notes/data").toFile().list())
        .hasSize(total("data-files") + total("delete-files"));
    assertThat(FileUtils.listFiles(lake.indexFolder().toFile(), null, true))
        .hasSize(total("data-files"));
    assertThat(rows("id note")).hasSize(40).contains("13 n19", "0 n0", "1 old");
  }

  @Test
  void partitionsAndOrderFollowTheSettings() {
    config.putAll(Map.of("partition.by", "Note, day(absent)", "sort.by", "id desc"));
    notes.snapshot(row(1, "a"), row(2, "b"), row(3, "a"));
    catchUp(start());
    assertThat(total("data-files")).isEqualTo(2);
    assertThat(rows("id")).containsSequence("3", "1");
    config.putAll(Map.of("partition.by", "BUCKET(2, id)", "format.version", "3"));
    notes.update(1, "b").delete(2);
    catchUp(start());
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 b", "3 a");
    assertThat(lake.table(MIRROR).spec().fields()).singleElement().asString().contains("bucket[2]");
    assertThat(TableUtil.formatVersion(lake.table(MIRROR))).isEqualTo(3);
    config.put("table.public.notes.partition.by", "day(note)");
    notes.insert(4, "c");
    assertThatThrownBy(() -> catchUp(start()))
        .hasMessageContainingAll("day(note)", "the type string");
  }

  @Test
  void evolveWidensWhatIcebergCannotPromote() {
    config.put("drift.policy", "evolve");
    notes
        .columns("id integer", "n integer", "m integer")
        .snapshot(row(1, 10, 100), row(2, 20, 200));
    notes
        .columns("id bigint", "n bigint", "m numeric(30,2)")
        .update(1L, 1L << 40, new BigDecimal("1.25"));
    catchUp(start());
    assertThat(rows("id n m")).containsExactlyInAnyOrder("1 1099511627776 1.25", "2 20 200.00");
  }

  @Test
  void theStatementsOfARemedyNeedNoSpark() {
    config.put("block.action", "pause");
    notes.columns("id integer", "note text", "n integer").snapshot(row(1, "a", 7), row(2, "b", 8));
    notes.columns("id integer", "n text").key("id", "n").insert(3, "seven");
    catchUp(start());
    assertThat(runRemedy()).contains("ALTER TABLE `mirror`.`notes` DROP COLUMN `note`");
    catchUp(start());
    assertThat(rows("id n")).containsExactlyInAnyOrder("1 7", "2 8", "3 seven");
    assertThat(lake.table(MIRROR).schema().identifierFieldNames())
        .containsExactlyInAnyOrder("id", "n");
  }

  @Test
  void aTableWithRowsIsLeftAloneUntilItIsHandedOver() throws IOException {
    config.put("block.action", "pause");
    Schema schema =
        new Schema(
            List.of(
                Types.NestedField.required(1, "id", Types.IntegerType.get()),
                Types.NestedField.optional(2, "note", Types.StringType.get())),
            Set.of(1));
    Table table = lake.catalog().createTable(TableIdentifier.of("mirror", "notes"), schema);
    DataWriter<StructLike> writer =
        Parquet.writeData(table.io().newOutputFile(table.location() + "/theirs.parquet"))
            .forTable(table)
            .createWriterFunc((columns, type) -> InternalWriter.createWriter(columns, type))
            .build();
    try (writer) {
      for (int id : List.of(1, 1, 2)) {
        writer.write(GenericRecord.create(schema).copy("id", id, "note", "theirs"));
      }
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    long theirs = table.currentSnapshot().snapshotId();
    notes.snapshot(row(1, "ours"));
    catchUp(start());
    assertThat(entry().status().reason()).contains("the ledger does not know it");
    assertThat(lake.table(MIRROR).currentSnapshot().snapshotId()).isEqualTo(theirs);
    runRemedy();
    catchUp(start());
    assertThat(rows("id note")).containsExactly("1 ours");
  }

  @Test
  void aMirrorCanBeGivenToAnotherTopic() {
    config.put("block.action", "pause");
    notes.snapshot(row(1, "a"), row(2, "b"));
    catchUp(start());
    topic.clear();
    new Script(topic, "it's new", SOURCE)
        .columns("id integer", "note text")
        .newLineage(System.currentTimeMillis() * 1000)
        .snapshot(row(1, "new"));
    catchUp(start());
    runRemedy();
    catchUp(start());
    assertThat(rows("id note")).containsExactly("1 new");
  }

  @Test
  void aDamagedLedgerIsItsMirrorsOwnTrouble() {
    config.put("block.action", "pause");
    notes.snapshot(row(1, "a"));
    catchUp(start());
    lake.table(MIRROR).updateProperties().set("rowtide.ledger.@", "{").commit();
    new Script(topic, "u", new TableId("public", "memos")).columns("id integer").snapshot(row(7));
    catchUp(start());
    assertThat(lake.rows(new TableId("mirror", "memos"), "id")).containsExactly("7");
    try (SinkInspector inspector = new SinkInspector(config)) {
      assertThat(inspector.ledger(List.of()))
          .extracting(entry -> entry.source().name() + " " + entry.status().state())
          .containsExactlyInAnyOrder("notes blocked", "memos streaming");
    }
  }

  @Test
  void aRewriteLeavesNoOldValueInAnyFileOnceNoTagKeepsIt() throws StoreException {
    config.put("iceberg.table.write.parquet.compression-codec", "uncompressed");
    notes.snapshot(row(1, "a-secret"));
    InProcessSink task = catchUp(start());
    Table table = lake.table(MIRROR);
    table.manageSnapshots().createTag("audit", table.currentSnapshot().snapshotId()).commit();
    try (InspectableStore store = (InspectableStore) stores().connect()) {
      List<CellRewrite> erase = List.of(new CellRewrite.Erase("note", Long.MAX_VALUE, 0));
      MirrorState state = store.recorded(MIRROR);
      assertThatThrownBy(() -> store.rewrite(state, erase, state.entries()))
          .hasMessageContaining("Remove the tags");
    }
    Predicate<File> hasSecret = file -> contentOf(file, ISO_8859_1).contains("a-secret");
    assertThat(FileUtils.listFiles(lake.folder().toFile(), null, true)).anyMatch(hasSecret);
    lake.table(MIRROR).manageSnapshots().removeTag("audit").commit();
    notes.insert(2, "b");
    catchUp(task);
    assertThat(FileUtils.listFiles(lake.folder().toFile(), null, true)).noneMatch(hasSecret);
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 null", "2 b");
  }

  @Test
  void noNameLeadsOutOfTheWarehouse() {
    TableId odd = new TableId("public", "../../a b#?`");
    new Script(topic, "t", odd)
        .columns("id integer", "_pos text", "a.b text")
        .snapshot(row(1, "p", "d"));
    catchUp(start());
    TableId mirror = new TableId("mirror", odd.name());
    assertThat(lake.rows(mirror, "id _source_pos a.b")).containsExactly("1 p d");
    assertThat(lake.table(mirror).location())
        .matches("file://" + lake.folder() + "/mirror/\\w+\\.\\w+");
  }

  @Test
  void validationMakesNothingAndNamesTheKeyAtFault() {
    assertThat(validate()).isEmpty();
    assertThat(lake.folder()).isEmptyDirectory();
    config.putAll(Map.of("partition.by", "week(at)", "format.version", "1"));
    assertThat(validate()).containsOnlyKeys("partition.by", "format.version");
    config.putAll(
        Map.of("partition.by", "", "format.version", "", "iceberg.catalog.warehouse", "lake"));
    assertThat(validate()).containsOnlyKeys("iceberg.catalog.warehouse");
    config.put("iceberg.catalog.warehouse", "s3://bucket/lake");
    assertThat(validate()).containsOnlyKeys("iceberg.catalog.uri");
  }

  private void snapshot(int rows) {
    notes.snapshot(IntStream.range(0, rows).mapToObj(id -> row(id, "old")).toArray(Row[]::new));
  }

  /** Runs the statements of the first remedy that has some. */
  private List<String> runRemedy() {
    try (SinkInspector inspector = new SinkInspector(config)) {
      List<String> statements =
          inspector.ledger(List.of()).stream()
              .flatMap(entry -> entry.fault().stream())
              .flatMap(fault -> fault.remedies().stream())
              .flatMap(remedy -> remedy.steps().stream())
              .filter(step -> step.action() == RemedyStep.Action.TARGET_SQL)
              .findFirst()
              .orElseThrow()
              .arguments();
      inspector.run(statements);
      return statements;
    }
  }
}
