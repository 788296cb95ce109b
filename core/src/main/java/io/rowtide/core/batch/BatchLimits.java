package io.rowtide.core.batch;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import java.math.BigDecimal;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** How large a row and a batch may be. */
public final class BatchLimits {
  /** The bytes of one row's values. */
  public static final long ROW_BYTES = 256L << 20;

  /** What a cell counts besides its text or its bytes, and so does an array's element. */
  static final int CELL_BYTES = 8;

  /** Room for a row's small cells, so that one value can have {@link #ROW_BYTES} to itself. */
  private static final long SLACK_BYTES = 1 << 20;

  /** What one change may take to read: an update has two rows. */
  static final long CHANGE_BYTES = 2 * (ROW_BYTES + SLACK_BYTES);

  /** A writer ends a batch once its changes hold this much heap, by {@link Change#bytes}. */
  static final long HEAP_BYTES = 4 << 20;

  /** The same for its bytes before compression. */
  static final long ENCODED_BYTES = 640 << 10;

  /** In base64, with key and headers, this is within Kafka's default of 1 MiB for a record. */
  static final int PART_BYTES = 720_000;

  static final int MOST_PARTS = (int) (CHANGE_BYTES / PART_BYTES) + 64;

  /** The container's header, which is mostly the schema. */
  static final int HEADER_BYTES = 8 << 20;

  private BatchLimits() {}

  /** Whether a row is past {@link #ROW_BYTES}. */
  public static boolean isTooLarge(@Nullable Row row) {
    // The heap's estimate is two bytes for a character, and UTF-8 needs at most three.
    return row != null && row.bytes() > ROW_BYTES / 2 && sizeOf(row) > ROW_BYTES + SLACK_BYTES;
  }

  private static long sizeOf(Row row) {
    long bytes = 0;
    for (int i = 0; i < row.size(); i++) {
      bytes += sizeOfCell(row.cell(i));
    }
    return bytes;
  }

  private static long sizeOfCell(@Nullable Object cell) {
    if (cell instanceof String text) {
      return CELL_BYTES + Integer.toUnsignedLong(Utils.utf8Length(text));
    } else if (cell instanceof byte[] binary) {
      return CELL_BYTES + (long) binary.length;
    } else if (cell instanceof Literal literal) {
      return sizeOfCell(literal.text());
    } else if (cell instanceof BigDecimal decimal) {
      return CELL_BYTES + decimal.precision() / 2L;
    } else if (cell instanceof List<?> elements) {
      return CELL_BYTES + elements.stream().mapToLong(BatchLimits::sizeOfCell).sum();
    }
    return CELL_BYTES;
  }
}
