package io.rowtide.core.envelope;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.thirdparty.ForeignTimes;
import io.rowtide.core.type.ColumnSchemas;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** What a struct's field holds for each state of a cell. */
final class WireValues {
  /** Finer than any database's decimals. */
  private static final int IMPOSSIBLE_SCALE = 1 << 16;

  private WireValues() {}

  static @Nullable Object toWire(@Nullable Object value, ColumnType type, Schema schema) {
    if (type.kind() == Kind.VARIABLE_DECIMAL && value instanceof BigDecimal decimal) {
      return Structs.ofValid(schema, decimal.scale(), decimal.unscaledValue().toByteArray());
    }
    if (type.kind() == Kind.ARRAY && value instanceof List<?> elements) {
      List<@Nullable Object> wire = new ArrayList<>(elements.size());
      for (Object element : elements) {
        wire.add(toWire(element, type.requireElement(), schema.valueSchema()));
      }
      return wire;
    }
    return value;
  }

  /** {@code label} names the column in an error. */
  static @Nullable Object fromWire(@Nullable Object wire, ColumnType type, String label) {
    if (wire instanceof BigDecimal decimal) {
      // As a JSON number, it has a scale of its own.
      ColumnSchemas.digits(decimal.scale(), label);
    } else if (type.kind() == Kind.VARIABLE_DECIMAL && wire instanceof Struct struct) {
      return variableDecimal(struct, label);
    } else if (type.kind() == Kind.BYTES && wire instanceof ByteBuffer buffer) {
      return Utils.toArray(buffer);
    } else if (type.kind() == Kind.ARRAY && wire instanceof List<?> elements) {
      List<@Nullable Object> values = new ArrayList<>(elements.size());
      for (Object element : elements) {
        values.add(fromWire(element, type.requireElement(), label));
      }
      return values;
    }
    return wire;
  }

  private static BigDecimal variableDecimal(Struct struct, String label) {
    Object value = StructReader.get(struct, struct.schema().field("value"));
    if ((value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : value)
            instanceof byte[] unscaled
        && unscaled.length > 0
        && StructReader.get(struct, struct.schema().field("scale")) instanceof Integer scale) {
      // A byte holds at least two digits.
      ColumnSchemas.digits(2 * unscaled.length, label);
      return new BigDecimal(new BigInteger(unscaled), ColumnSchemas.digits(scale, label));
    }
    throw new DataException(
        "Column %s is not laid out as its type %s should be. Leave the column out, or correct its producer."
            .formatted(label, struct.schema().name()));
  }

  /** What other consumers see in place of a literal: the nearest value, if any. */
  static @Nullable Object nearest(Literal literal, ColumnType type) {
    String text = literal.text();
    boolean infinite = text.endsWith("infinity");
    boolean negative = text.startsWith("-");
    return switch (type.kind()) {
      case FLOAT32 -> Float.valueOf(text);
      case FLOAT64 -> Double.valueOf(text);
      case DATE -> infinite ? (negative ? Integer.MIN_VALUE : Integer.MAX_VALUE) : null;
      case TIMESTAMP ->
          infinite ? (negative ? ForeignTimes.FIRST_TIMESTAMP : ForeignTimes.LAST_TIMESTAMP) : null;
      case NANO_TIMESTAMP -> text.compareTo("1970") < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
      default -> type.kind().connectType() == Schema.Type.STRING ? text : null;
    };
  }

  /**
   * A key field cannot be null, so a literal in a key needs a value beside its text. It is one that
   * no real key has, lest another consumer take it for a different row.
   */
  static Object keyPlaceholder(Literal literal, Shape shape, int index) {
    ColumnType type = shape.columns().get(index).type();
    int tag = literal.text().hashCode() & Integer.MAX_VALUE;
    return switch (type.kind()) {
      case DECIMAL ->
          new BigDecimal(
              BigInteger.TEN.pow(type.precision()).add(BigInteger.valueOf(tag)), type.scale());
      case VARIABLE_DECIMAL -> BigDecimal.valueOf(tag, IMPOSSIBLE_SCALE);
      case DATE -> Integer.MIN_VALUE + 1 + (tag >> 1);
      case TIME, TIMESTAMP -> Long.MIN_VALUE + tag;
      // Odd, and a real one is a multiple of 100.
      case NANO_TIMESTAMP -> Long.MIN_VALUE + 1 + 2L * tag;
      case ARRAY -> Collections.nCopies(1 + (tag & 0xff), null);
      default ->
          throw new DataException(
              "Key column %s of %s holds a value that an event's key cannot. Key the table on other columns with key.columns."
                  .formatted(shape.columns().get(index).name(), shape.table()));
    };
  }
}
