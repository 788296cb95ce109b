package io.rowtide.core.change;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one row, in the order of its shape's columns. A cell is null, a {@link Literal},
 * {@link Unchanged#CELL}, or a value of the Java type that its column's kind names.
 */
public final class Row {
  private final @Nullable Object[] cells;
  private final long bytes;

  /** Takes the array over: the caller must not change it afterwards. */
  public Row(@Nullable Object... cells) {
    this.cells = cells;
    // Summed while the cells are still in the processor's cache.
    long sum = 32;
    for (Object cell : cells) {
      sum += sizeOf(cell);
    }
    bytes = sum;
  }

  public int size() {
    return cells.length;
  }

  public @Nullable Object cell(int index) {
    return cells[index];
  }

  /** Whether any cell is unchanged. */
  public boolean isPartial() {
    for (Object cell : cells) {
      if (cell == Unchanged.CELL) {
        return true;
      }
    }
    return false;
  }

  /** Whether each key cell has a value or a literal. */
  public boolean hasKey(Shape shape) {
    for (int index : shape.key()) {
      if (cells[index] == null || cells[index] == Unchanged.CELL) {
        return false;
      }
    }
    return true;
  }

  /** This row, with its unchanged cells taken from an earlier version of the same shape. */
  public Row over(Row earlier) {
    if (!isPartial()) {
      return this;
    }
    @Nullable Object[] merged = cells.clone();
    for (int i = 0; i < merged.length; i++) {
      if (merged[i] == Unchanged.CELL) {
        merged[i] = earlier.cells[i];
      }
    }
    return new Row(merged);
  }

  /** An object that equals another row's exactly when their key cells are identical. */
  public Object key(Shape shape) {
    List<Integer> key = shape.key();
    if (key.size() == 1) {
      Object only = byValue(cells[key.get(0)]);
      return only == null ? List.of() : only;
    }
    List<@Nullable Object> parts = new ArrayList<>(key.size());
    for (int index : key) {
      parts.add(byValue(cells[index]));
    }
    return parts;
  }

  /** A generous estimate of the heap that this row holds. */
  public long bytes() {
    return bytes;
  }

  private static long sizeOf(@Nullable Object cell) {
    if (cell instanceof String text) {
      return 48 + 2L * text.length();
    } else if (cell instanceof byte[] binary) {
      return 24L + binary.length;
    } else if (cell instanceof Number number) {
      return number instanceof BigDecimal decimal ? 48 + decimal.precision() : 32;
    } else if (cell instanceof Literal literal) {
      return sizeOf(literal.text());
    } else if (cell instanceof List<?> elements) {
      long bytes = 48;
      for (Object element : elements) {
        bytes += sizeOf(element);
      }
      return bytes;
    }
    return 8;
  }

  private static @Nullable Object byValue(@Nullable Object cell) {
    if (cell instanceof byte[] binary) {
      return ByteBuffer.wrap(binary);
    }
    return cell instanceof List<?> list ? list.stream().map(Row::byValue).toList() : cell;
  }

  private List<@Nullable Object> values() {
    return Arrays.stream(cells).<@Nullable Object>map(Row::byValue).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && values().equals(row.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  /** Holds no values, so that a row cannot reach a log by accident. */
  @Override
  public String toString() {
    return "Row of " + cells.length;
  }
}
