package io.rowtide.lake.iceberg.file;

import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.type.LakeRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to new data files, each of one partition and in the table's sort order. One file is
 * open at a time. Rows that may need grouping or sorting first gather in memory, up to a limit.
 */
final class DataFileRoller {
  private static final long MOST_GATHERED = 32 << 20;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 256;

  private final Table table;
  private final Supplier<OutputFile> newFile;
  private final @Nullable KeyIndex index;
  private final long targetBytes;
  private final PartitionKey partition;
  private final @Nullable Comparator<StructLike> order;
  private final boolean gathers;
  private final Map<PartitionKey, List<StructLike>> gathered = new LinkedHashMap<>();
  private final List<DataFile> done = new ArrayList<>();
  private long gatheredBytes;
  private @Nullable OpenFile open;

  private final class OpenFile {
    final PartitionKey key;
    final DataWriter<StructLike> writer;
    final KeyIndex.@Nullable Writer keys;
    @Nullable StructLike last;
    int rows;

    OpenFile(PartitionKey key) throws IOException {
      this.key = key;
      OutputFile file = newFile.get();
      keys = index == null ? null : index.writer(file.location());
      writer =
          Parquet.writeData(file)
              .forTable(table)
              .withPartition(key)
              .withSortOrder(table.sortOrder())
              .createWriterFunc((schema, type) -> InternalWriter.createWriter(schema, type))
              .build();
    }
  }

  /** With an index, each file's is written beside it. */
  DataFileRoller(Table table, Supplier<OutputFile> newFile, @Nullable KeyIndex index) {
    this.table = table;
    this.newFile = newFile;
    this.index = index;
    targetBytes = FileEdit.targetBytes(table);
    partition = new PartitionKey(table.spec(), table.schema());
    order =
        table.sortOrder().isSorted()
            ? SortOrderComparators.forSchema(table.schema(), table.sortOrder())
            : null;
    gathers = order != null || table.spec().isPartitioned();
  }

  /** The caller must not change the row afterwards. */
  void add(StructLike row) throws IOException {
    if (!gathers) {
      write(partition, row);
      return;
    }
    partition.partition(row);
    List<StructLike> rows = gathered.get(partition);
    if (rows == null) {
      rows = new ArrayList<>();
      gathered.put(partition.copy(), rows);
    }
    rows.add(row);
    gatheredBytes += LakeRow.bytesOf(row);
    if (gatheredBytes >= MOST_GATHERED) {
      writeGathered();
    }
  }

  /** Closes the files, and gives those that it has not given before. */
  List<DataFile> finish() throws IOException {
    writeGathered();
    roll();
    List<DataFile> files = List.copyOf(done);
    done.clear();
    return files;
  }

  /** Lets go of the open file, which the caller must delete. */
  void abort() throws IOException {
    OpenFile file = open;
    open = null;
    if (file != null) {
      try (KeyIndex.Writer unused = file.keys) {
        file.writer.close();
      }
    }
  }

  private void writeGathered() throws IOException {
    for (Map.Entry<PartitionKey, List<StructLike>> group : gathered.entrySet()) {
      List<StructLike> rows = group.getValue();
      if (order != null) {
        rows.sort(order);
      }
      if (open != null
          && (!open.key.equals(group.getKey())
              || (order != null && order.compare(rows.get(0), open.last) < 0))) {
        roll();
      }
      for (StructLike row : rows) {
        write(group.getKey(), row);
      }
    }
    gathered.clear();
    gatheredBytes = 0;
  }

  private void write(PartitionKey key, StructLike row) throws IOException {
    if (open == null) {
      open = new OpenFile(key);
    }
    open.writer.write(row);
    open.last = row;
    if (open.keys != null) {
      open.keys.add(open.rows, row);
    }
    if (++open.rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && open.writer.length() >= targetBytes) {
      roll();
    }
  }

  private void roll() throws IOException {
    OpenFile file = open;
    if (file != null) {
      if (file.keys != null) {
        file.keys.finish();
      }
      abort();
      done.add(file.writer.toDataFile());
    }
  }
}
