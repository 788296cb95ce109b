package io.rowtide.lake.iceberg.upkeep;

import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SortedMerge;

/** Moves the live rows of some files to new ones. */
public final class Compaction {
  private Compaction() {}

  /** The files must be the edit's. Sorted ones are merged, so that their rows stay sorted. */
  public static void rewrite(FileEdit edit, List<LiveFile> files) {
    Table table = edit.table();
    SortOrder order = table.sortOrder();
    // Otherwise the oldest rows come first, which keeps each row group's range of _seq narrow.
    List<CloseableIterable<StructLike>> parts =
        files.stream()
            .sorted(Comparator.comparing(file -> file.data().dataSequenceNumber()))
            .map(file -> file.liveRows(table.schema()))
            .toList();
    try (CloseableIterable<StructLike> rows =
        order.isSorted()
            ? new SortedMerge<>(SortOrderComparators.forSchema(table.schema(), order), parts)
            : CloseableIterable.concat(parts)) {
      rows.forEach(edit::add);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    files.forEach(LiveFile::deleteAll);
    edit.flush();
  }
}
