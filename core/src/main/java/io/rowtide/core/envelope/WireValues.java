package io.rowtide.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** What a struct's field holds for each state of a cell. */
final class WireValues {
  /** Debezium's stand-in for a value that the log left out. */
  static final String PLACEHOLDER = "__debezium_unavailable_value";

  private static final long INFINITE_TIMESTAMP = 9223372036825200000L;
  private static final long MINUS_INFINITE_TIMESTAMP = -9223372036832400000L;

  private WireValues() {}

  static @Nullable Object toWire(@Nullable Object value, ColumnType type, Schema schema) {
    if (type.kind() == Kind.VARIABLE_DECIMAL && value instanceof BigDecimal decimal) {
      return new CheckedStruct(schema)
          .put("scale", decimal.scale())
          .put("value", decimal.unscaledValue().toByteArray());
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

  static @Nullable Object fromWire(@Nullable Object wire, ColumnType type) {
    if (type.kind() == Kind.VARIABLE_DECIMAL && wire instanceof Struct struct) {
      return new BigDecimal(new BigInteger(struct.getBytes("value")), struct.getInt32("scale"));
    }
    if (type.kind() == Kind.BYTES && wire instanceof ByteBuffer buffer) {
      return Utils.toArray(buffer);
    }
    if (type.kind() == Kind.ARRAY && wire instanceof List<?> elements) {
      List<@Nullable Object> values = new ArrayList<>(elements.size());
      for (Object element : elements) {
        values.add(fromWire(element, type.requireElement()));
      }
      return values;
    }
    return wire;
  }

  /** What consumers that know nothing of {@code unchanged} see, where the type can hold it. */
  static @Nullable Object placeholder(ColumnType type) {
    if (type.kind() == Kind.ARRAY) {
      Object element = placeholder(type.requireElement());
      return element == null ? null : List.of(element);
    }
    if (type.kind() == Kind.BYTES) {
      return PLACEHOLDER.getBytes(UTF_8);
    }
    return type.kind().connectType() == Schema.Type.STRING ? PLACEHOLDER : null;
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
          infinite ? (negative ? MINUS_INFINITE_TIMESTAMP : INFINITE_TIMESTAMP) : null;
      default -> type.kind().connectType() == Schema.Type.STRING ? text : null;
    };
  }
}
