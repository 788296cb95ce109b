package io.rowtide.source.capture.offset;

import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;

/** Refuses more tables than one offset can hold. */
public final class OffsetSize {
  /** An offset is one Kafka record, and a broker takes 1 MiB by default. */
  private static final int MOST_BYTES = 900_000;

  private static final long TABLE_BYTES = 210;
  private static final long HIDING_TABLE_BYTES = 70;

  /** In a fingerprint, and again among hidden columns. A column's number takes a hash besides. */
  private static final long COLUMN_BYTES = 10;

  private OffsetSize() {}

  /** Connect would only log that it cannot store an offset, and the source would hold its log. */
  public static void check(Checkpoint checkpoint) {
    long bytes =
        OffsetFormat.fields(checkpoint, OffsetCipher.NONE).entrySet().stream()
            .mapToLong(e -> e.toString().length() + 5L)
            .sum();
    if (bytes > MOST_BYTES) {
      throw new ConnectException(tooLarge(checkpoint.tables().size(), bytes));
    }
  }

  /** The same check before there is a checkpoint, from each table's columns. */
  public static void checkRoom(
      Map<TableId, List<String>> columns, Predicate<TableId> hasHidden, Problems problems) {
    long bytes = 0;
    for (var table : columns.entrySet()) {
      long size = table.getKey().toString().length() + COLUMN_BYTES * table.getValue().size();
      bytes += TABLE_BYTES + size + (long) ColumnId.HASH_LENGTH * table.getValue().size();
      bytes += hasHidden.test(table.getKey()) ? HIDING_TABLE_BYTES + size : 0;
    }
    if (bytes > MOST_BYTES) {
      problems.add(SourceSettings.TABLES, tooLarge(columns.size(), bytes));
    }
  }

  private static String tooLarge(int tables, long bytes) {
    return "The offset for %s tables takes %s bytes, past the limit of %s. Split the tables between two connectors."
        .formatted(tables, bytes, MOST_BYTES);
  }
}
