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
import org.apache.iceberg.Transaction;
import org.apache.kafka.connect.errors.ConnectException;

/** Carries out the statements of a remedy, which must be as the sink worded them. */
public record ScriptRunner(LakeCatalog catalog) {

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
          each ->
              require(
                  catalog.commit(load(each.mirror()), any -> true, version -> move(version, each)),
                  each.mirror()),
          () -> run.add(change));
    }
    alter(run);
    return changes.size();
  }

  private void alter(List<TableChange> run) {
    if (!run.isEmpty()) {
      TableVersion first = load(run.get(0).table());
      require(
          new TableAlteration(run, false)
              .commit(catalog, first, version -> version.fingerprint().equals(first.fingerprint())),
          first.id());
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

  private TableVersion load(TableId table) {
    return Optional.ofNullable(catalog.load(table))
        .orElseThrow(() -> new ConnectException("The catalog has no table %s.".formatted(table)));
  }

  private static void require(boolean committed, TableId table) {
    if (!committed) {
      throw new ConnectException(
          "Others keep changing %s. Pause them, and try again.".formatted(table));
    }
  }
}
