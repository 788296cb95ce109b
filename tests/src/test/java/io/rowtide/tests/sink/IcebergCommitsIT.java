package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.CatalogConfig;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.FileListing;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.iceberg.upkeep.Compaction;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.Writes;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.RestCatalog;
import io.rowtide.tests.fixture.RestCatalog.Fate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Transaction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that meet another, or whose outcome is unknown, through a REST catalog. */
class IcebergCommitsIT extends IcebergRig {
  private final RestCatalog rest = new RestCatalog(lake);

  IcebergCommitsIT() {
    super(Lake.Storage.FOLDER);
    config.putAll(rest.sinkConfig());
  }

  @AfterEach
  void stopCatalog() {
    rest.close();
    assertThat(rest.awaitsCommit()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"ANSWER_LOST", "REQUEST_LOST", "REPEATED"})
  void aCommitWhoseOutcomeIsUnknownLosesAndDoublesNothing(Fate fate) {
    config.put("write.mode", "append");
    notes.snapshot(row(1, "a"));
    InProcessSink task = catchUp(start());
    rest.atNextCommit("notes", () -> {}, fate);
    notes.update(1, "b").insert(2, "c");
    catchUp(task);
    notes.insert(3, "d");
    catchUpUntil(task, () -> entry().counts().inserted() == 3);
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 a", "1 b", "2 c", "3 d");
  }

  @Test
  void aTaskThatIsOvertakenInMidCommitLeavesNothing() {
    config.put("write.mode", "append");
    notes.snapshot(row(1, "a"));
    InProcessSink stale = catchUp(start());
    notes.update(1, "b");
    rest.atNextCommit(
        "notes",
        () -> {
          notes.update(1, "c");
          catchUp(start());
        },
        Fate.ANSWERED);
    catchUp(stale);
    assertThat(rows("note")).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(lake.folder().resolve("mirror/notes/data").toFile().list())
        .hasSize(total("data-files"));
  }

  @Test
  void aStaleEntryWithNoRowsCannotSetTheMarkBack() throws StoreException {
    notes.snapshot(row(1, "a"));
    InProcessSink task = catchUp(start());
    try (MirrorStore store = stores().connect()) {
      MirrorState state = store.open(MIRROR);
      notes.insert(2, "b");
      rest.atNextCommit("notes", () -> catchUp(task), Fate.ANSWERED);
      Writes stale = Writes.of(List.of(state.entries().get(0).next().build()));
      assertThat(store.commit(state, stale)).isEqualTo(new Outcome.Conflict());
    }
    assertThat(entry().counts().inserted()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void rowsThatACompactionMovesInMidCommitAreStillReplaced(String format) {
    config.put("format.version", format);
    notes.snapshot(IntStream.range(0, 20).mapToObj(id -> row(id, "old")).toArray(Row[]::new));
    InProcessSink task = catchUp(start());
    notes.delete(0);
    catchUp(task);
    notes.update(7, "new").delete(8);
    rest.atNextCommit("notes", this::compact, Fate.ANSWERED);
    catchUp(task);
    assertThat(rows("id note")).hasSize(18).contains("7 new").doesNotContain("7 old", "8 old");
  }

  @Test
  void aShardThatAnotherOvertakesKeepsItsFiles() {
    config.putAll(
        Map.of("shard.column", "store", "shard.value", "{table}", "target.table", "notes"));
    notes.snapshot(row(1, "a"));
    InProcessSink task = catchUp(start());
    notes.update(1, "b");
    rest.atNextCommit(
        "notes",
        () -> {
          int before = topic.history().size();
          new Script(topic, "u", new TableId("public", "memos"))
              .columns("id integer", "note text")
              .snapshot(row(1, "m"));
          start().catchUp(topic.history().subList(before, topic.history().size()));
        },
        Fate.ANSWERED);
    catchUp(task);
    assertThat(rows("store note")).containsExactlyInAnyOrder("notes b", "memos m");
    assertThat(lake.folder().resolve("mirror/notes/data").toFile().list()).hasSize(3);
  }

  @Test
  void aColumnIsDroppedWhileTheSinkWrites() {
    notes.snapshot(row(1, "a"), row(2, "b"));
    InProcessSink task = catchUp(start());
    notes.delete(1).insert(3, "c");
    rest.atNextCommit("notes", () -> catchUp(task), Fate.ANSWERED);
    try (SinkInspector inspector = new SinkInspector(config)) {
      inspector.run(List.of("ALTER TABLE `mirror`.`notes` DROP COLUMN `note`"));
    }
    assertThat(rows("id")).containsExactlyInAnyOrder("2", "3");
    assertThat(lake.table(MIRROR).schema().findField("note")).isNull();
  }

  @Test
  void validationRefusesAWrongTokenWithoutShowingIt() {
    assertThat(validate()).isEmpty();
    config.put("iceberg.catalog.token", "not-that-token");
    assertThat(validate().get("iceberg.catalog.uri"))
        .contains("Unknown Bearer [hidden]")
        .doesNotContain("not-that");
  }

  private void compact() {
    try (LakeCatalog catalog =
        new LakeCatalog(CatalogConfig.of(new Settings(IcebergSettings.ALL, config)))) {
      TableVersion version = catalog.load(MIRROR);
      try (FileEdit edit =
          new FileEdit(version, new FileListing(Optional.empty()), version.table(), null)) {
        Compaction.rewrite(edit, edit.files());
        Transaction transaction = version.begin();
        edit.addCompaction(transaction);
        assertThat(edit.commit(transaction)).isTrue();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
