package io.rowtide.source.capture.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.h2.mvstore.WriteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cells as bytes, for keys and hashes. Each has a tag and a known length, so that no two rows give
 * the same bytes. Mirrors store hashes of these, so the form must never change. For one thread.
 */
final class CellBytes {
  private static final byte NULL = 0;
  private static final byte FLAG = 1;
  private static final byte INTEGER = 2;
  private static final byte FLOAT = 3;
  private static final byte DECIMAL = 4;
  private static final byte TEXT = 5;
  private static final byte BYTES = 6;
  private static final byte LITERAL = 7;
  private static final byte LIST = 8;

  private static final Set<Kind> SPELT =
      Set.of(Kind.VARIABLE_DECIMAL, Kind.FLOAT32, Kind.FLOAT64, Kind.ARRAY);

  private final WriteBuffer out = new WriteBuffer(256);
  private final Shape shape;
  private final long[] names;
  private final boolean hasSpellings;

  CellBytes(Shape shape) {
    this.shape = shape;
    hasSpellings =
        shape.key().stream()
            .map(column -> shape.columns().get(column).type().kind())
            .anyMatch(SPELT::contains);
    names =
        shape.columns().stream()
            .mapToLong(column -> Hashing.xxh3_64().hashBytesToLong(column.name().getBytes(UTF_8)))
            .toArray();
  }

  /** Whole numbers keep their order, so that a table read in key order walks the index in order. */
  byte[] key(Row row) {
    return key(row, cell -> cell);
  }

  /** The same for all the spellings that a database takes for one key, such as 1.0 and 1.00. */
  byte[] commonKey(Row row) {
    return key(row, this::common);
  }

  /** Whether those two can differ. */
  boolean hasSpellings() {
    return hasSpellings;
  }

  private @Nullable Object common(@Nullable Object cell) {
    if (cell instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    } else if (cell instanceof Literal literal && literal.text().equals("-0")) {
      return 0.0;
    }
    return cell instanceof List<?> elements ? elements.stream().map(this::common).toList() : cell;
  }

  private byte[] key(Row row, Function<@Nullable Object, @Nullable Object> form) {
    out.clear();
    for (int column : shape.key()) {
      write(form.apply(row.cell(column)));
    }
    return Arrays.copyOf(array(), out.position());
  }

  /** A row that has only its key. */
  Row row(byte[] key) {
    ByteBuffer in = ByteBuffer.wrap(key);
    @Nullable Object[] cells = new Object[shape.columns().size()];
    for (int column : shape.key()) {
      cells[column] = read(in, shape.columns().get(column).type());
    }
    return new Row(cells);
  }

  long hash(Row row) {
    out.clear();
    for (int column = 0; column < names.length; column++) {
      writeNamed(row, column);
    }
    return Hashing.xxh3_64().hashBytesToLong(array(), 0, out.position());
  }

  HashValue128 wideHash(Row row, int[] columns) {
    out.clear();
    for (int column : columns) {
      writeNamed(row, column);
    }
    return Hashing.xxh3_128().hashBytesTo128Bits(array(), 0, out.position());
  }

  /** A NULL is left out, so that adding a column changes no row. */
  private void writeNamed(Row row, int column) {
    Object cell = row.cell(column);
    if (cell != null) {
      out.putLong(names[column]);
      write(cell);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer is allocated whole, on the heap.
  private byte[] array() {
    return out.getBuffer().array();
  }

  private void write(@Nullable Object cell) {
    if (cell instanceof String text) {
      writeBytes(TEXT, text.getBytes(UTF_8));
    } else if (cell instanceof BigDecimal decimal) {
      writeBytes(DECIMAL, decimal.unscaledValue().toByteArray());
      out.putInt(decimal.scale());
    } else if (cell instanceof Double || cell instanceof Float) {
      out.put(FLOAT).putDouble(((Number) cell).doubleValue());
    } else if (cell instanceof Number integer) {
      out.put(INTEGER).putLong(integer.longValue() ^ Long.MIN_VALUE);
    } else if (cell instanceof Boolean flag) {
      out.put(FLAG).put((byte) (flag ? 1 : 0));
    } else if (cell instanceof byte[] bytes) {
      writeBytes(BYTES, bytes);
    } else if (cell instanceof Literal literal) {
      writeBytes(LITERAL, literal.text().getBytes(UTF_8));
    } else if (cell == null) {
      out.put(NULL);
    } else {
      List<?> elements = (List<?>) cell;
      out.put(LIST).putInt(elements.size());
      elements.forEach(this::write);
    }
  }

  private void writeBytes(byte tag, byte[] bytes) {
    out.put(tag).putInt(bytes.length).put(bytes);
  }

  private static @Nullable Object read(ByteBuffer in, ColumnType type) {
    return switch (in.get()) {
      case NULL -> null;
      case FLAG -> in.get() == 1;
      case INTEGER -> integer(in.getLong() ^ Long.MIN_VALUE, type);
      case FLOAT ->
          type.kind() == Kind.FLOAT32 ? (Object) (float) in.getDouble() : (Object) in.getDouble();
      case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), in.getInt());
      case TEXT -> new String(readBytes(in), UTF_8);
      case BYTES -> readBytes(in);
      case LITERAL -> new Literal(new String(readBytes(in), UTF_8));
      case LIST -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
          elements.add(read(in, type.requireElement()));
        }
        yield elements;
      }
      default ->
          throw new IllegalStateException(
              "the index holds a key that it did not write. Delete its file in index.dir, and restart the task");
    };
  }

  private static Object integer(long value, ColumnType type) {
    return switch (type.kind().connectType()) {
      case INT16 -> Short.valueOf((short) value);
      case INT32 -> Integer.valueOf((int) value);
      default -> Long.valueOf(value);
    };
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }
}
