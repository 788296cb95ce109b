package io.rowtide.lake.iceberg.ddl;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.FileListing;
import io.rowtide.lake.iceberg.write.CellEdits;
import io.rowtide.sink.store.TargetRemedy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Transaction;
import org.apache.kafka.connect.errors.ConnectException;

/** Carries out the statements of a remedy, which must be as the sink worded them. */
public record ScriptRunner(LakeCatalog catalog) {
  private static final int MOST_TRIES = 20;

  /**
   * Changes to a table's definition that follow each other take effect together. Returns how many
   * ran.
   */
  public int run(List<String> statements) {
    List<TableChange> changes =
        statements.stream()
            .map(
                sql ->
                    TableChange.parse(sql.strip())
                        .orElseThrow(
                            () ->
                                new ConnectException(
                                    "Only Spark or another engine can run this on an Iceberg table: "
                                        + sql)))
            .toList();
    List<TableChange> run = new ArrayList<>();
    for (TableChange change : changes) {
      Optional<TargetRemedy.MoveCells> moves = TableChanges.movesOf(change);
      if (moves.isPresent() || (!run.isEmpty() && !run.get(0).table().equals(change.table()))) {
        alter(run);
      }
      moves.ifPresentOrElse(
          each -> commit(each.mirror(), version -> move(version, each)), () -> run.add(change));
    }
    alter(run);
    return changes.size();
  }

  private void alter(List<TableChange> run) {
    if (!run.isEmpty()) {
      commit(run.get(0).table(), version -> SchemaEditor.commit(version, run));
      run.clear();
    }
  }

  private static boolean move(TableVersion version, TargetRemedy.MoveCells cells) {
    try (FileEdit edit =
        new FileEdit(version, new FileListing(Optional.of(cells.shard())), version.table(), null)) {
      CellEdits.move(edit, cells.shard(), cells.moves());
      Transaction transaction = version.begin();
      edit.addSnapshot(transaction);
      return edit.commit(transaction);
    }
  }

  private void commit(TableId table, Predicate<TableVersion> work) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      TableVersion version = catalog.load(table);
      if (version == null) {
        throw new ConnectException("The catalog has no table %s.".formatted(table));
      } else if (work.test(version)) {
        return;
      }
    }
    throw new ConnectException(
        "Others keep writing to %s. Pause them, and try again.".formatted(table));
  }
}
