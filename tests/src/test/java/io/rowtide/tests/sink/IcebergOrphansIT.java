package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.UpkeepReport;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.RestCatalog;
import io.rowtide.tests.fixture.RestCatalog.Fate;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that no snapshot has. A commit that is lost on its way leaves what a killed task would. */
class IcebergOrphansIT extends IcebergRig {
  private final RestCatalog rest = new RestCatalog(lake);

  IcebergOrphansIT() {
    super(Lake.Storage.FOLDER);
    config.putAll(rest.sinkConfig());
    config.put("iceberg.table.write.parquet.compression-codec", "uncompressed");
    notes.snapshot(IntStream.range(0, 20).mapToObj(id -> row(id, "old")).toArray(Row[]::new));
  }

  @AfterEach
  void stopCatalog() {
    rest.close();
    assertThat(rest.awaitsCommit()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void thoseOfALostCommitGoOnceTheyAreOldAndNoOtherFileDoes(String format) throws IOException {
    config.put("format.version", format);
    InProcessSink task = catchUp(start());
    notes.update(1, "new");
    catchUp(task);
    Table table = lake.table(MIRROR);
    table.manageSnapshots().createTag("audit", table.currentSnapshot().snapshotId()).commit();
    notes.update(2, "new");
    catchUp(task);
    Files.writeString(lake.folder().resolve("mirror/notes/data/theirs.parquet"), "theirs");
    Collection<File> needed = files();
    Collection<File> orphans = loseCommit(task, "lost");
    assertThat(orphans).hasSizeGreaterThan(3);

    tidy();
    assertThat(files()).containsAll(orphans);
    ageFilesAndTidy();
    assertThat(files()).containsAll(needed).doesNotContainAnyElementsOf(orphans);
    catchUp(start());
    assertThat(rows("id note")).hasSize(20).contains("1 new", "2 new", "3 lost");
  }

  @Test
  void aCommitWhoseFilesAreTakenForOrphansIsWrittenAgain() {
    InProcessSink task = catchUp(start());
    notes.update(1, "new");
    rest.atNextCommit("notes", this::ageFilesAndTidy, Fate.ANSWERED);
    catchUp(task);
    assertThat(lake.table(MIRROR).properties()).containsKey("rowtide.fence");
    assertThat(rows("id note")).hasSize(20).contains("1 new");
  }

  @Test
  void theFilesOfAnUnfinishedRefreshAreNone() {
    notes.reading(Scope.SWAP).begin(row(1, "new"));
    InProcessSink task = catchUp(start());
    ageFilesAndTidy();
    notes.finish(row(2, "new"));
    catchUp(task);
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 new", "2 new");
  }

  @Test
  void aRenamedTableKeepsItsFilesInTheFolderOfItsSuccessor() {
    catchUp(start());
    TableId renamed = new TableId("mirror", "archive");
    lake.catalog()
        .renameTable(
            TableIdentifier.of("mirror", "notes"), TableIdentifier.of("mirror", "archive"));
    notes.snapshot(row(1, "new"));
    catchUp(start());
    assertThat(lake.table(MIRROR).location()).isEqualTo(lake.table(renamed).location());
    ageFilesAndTidy();
    assertThat(lake.rows(renamed, "note")).hasSize(20);
    assertThat(rows("id note")).containsExactly("1 new");
  }

  @Test
  void aRewriteForAMaskDeletesThemAtOnce() throws StoreException {
    Predicate<File> hasSecret = file -> contentOf(file, ISO_8859_1).contains("a-secret");
    Collection<File> orphans = loseCommit(catchUp(start()), "a-secret");
    assertThat(orphans).anyMatch(hasSecret);
    try (InspectableStore store = (InspectableStore) stores().connect()) {
      MirrorState state = store.recorded(MIRROR);
      store.rewrite(
          state, List.of(new CellRewrite.Erase("note", Long.MAX_VALUE, 0)), state.entries());
    }
    assertThat(files()).noneMatch(hasSecret).doesNotContainAnyElementsOf(orphans);
    assertThat(rows("note")).hasSize(20).containsOnly("null");
  }

  /** Returns the files that it leaves. */
  private Collection<File> loseCommit(InProcessSink task, String note) {
    Collection<File> before = files();
    rest.atNextCommit("notes", () -> {}, Fate.REQUEST_LOST);
    notes.update(3, note);
    task.give(topic.history());
    Collection<File> left = files();
    left.removeAll(before);
    assertThat(rows("note")).doesNotContain(note);
    return left;
  }

  private void ageFilesAndTidy() {
    long thenMs = System.currentTimeMillis() - Duration.ofHours(2).toMillis();
    assertThat(files()).allMatch(file -> file.setLastModified(thenMs));
    tidy();
  }

  /** As a task does that has just started. */
  private void tidy() {
    try (MirrorStore store = stores().connect()) {
      store.watchUpkeep(MIRROR);
      store.maintain(false);
      assertThat(store.watchUpkeep(MIRROR)).contains(UpkeepReport.DONE);
    } catch (StoreException failure) {
      throw failure.unchecked();
    }
  }

  private Collection<File> files() {
    return FileUtils.listFiles(lake.folder().resolve("mirror/notes").toFile(), null, true);
  }
}
