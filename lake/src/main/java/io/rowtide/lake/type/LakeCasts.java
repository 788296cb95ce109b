package io.rowtide.lake.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.type.MappedType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a stored value another type, where Iceberg cannot promote its column in place. */
public final class LakeCasts {
  private LakeCasts() {}

  /** The function blocks at a value that the other column cannot hold exactly. */
  @SuppressWarnings("UnusedException") // A parser's message has the value.
  public static UnaryOperator<@Nullable Object> of(Types.NestedField from, Types.NestedField to) {
    UnaryOperator<Object> cast = of(from.type(), to.type());
    return value -> {
      try {
        return value == null ? null : cast.apply(value);
      } catch (BadValueException
          | IllegalArgumentException
          | ArithmeticException
          | ClassCastException unfit) {
        throw new TableBlockedException(
            FaultKind.DRIFT,
            null,
            "Column %s of the mirror has a value that the type %s cannot hold."
                .formatted(from.name(), to.type()),
            Remedy.of(
                RemedyStep.manual("drop the column from the mirror, and add it with that type"),
                RemedyStep.RESNAPSHOT));
      }
    };
  }

  private static UnaryOperator<Object> of(Type from, Type to) {
    if (from.equals(to)) {
      return value -> value;
    }
    return switch (to.typeId()) {
      case STRING -> value -> LakeValues.text(value, from);
      case BINARY -> value -> ByteBuffer.wrap(LakeValues.text(value, from).getBytes(UTF_8));
      case INTEGER -> value -> number(value, from).intValueExact();
      case LONG -> value -> number(value, from).longValueExact();
      case FLOAT -> value -> Float.valueOf(LakeValues.text(value, from));
      case DOUBLE ->
          value ->
              value instanceof Float single
                  ? (double) single
                  : Double.parseDouble(LakeValues.text(value, from));
      case DECIMAL -> {
        UnaryOperator<Object> exact = LakeValues.widener(to);
        yield value -> exact.apply(number(value, from));
      }
      case BOOLEAN -> value -> MappedType.BOOLEAN.convert(value, ColumnType.of(Kind.INT64), false);
      case TIMESTAMP ->
          value ->
              switch (from.typeId()) {
                case DATE -> (Integer) value * CellText.MICROS_PER_DAY;
                case TIMESTAMP -> value;
                default -> throw new IllegalArgumentException();
              };
      default ->
          from.isListType() && to.isListType()
              ? LakeValues.each(of(from.asListType().elementType(), to.asListType().elementType()))
              : value -> {
                throw new IllegalArgumentException();
              };
    };
  }

  private static BigDecimal number(Object value, Type type) {
    return value instanceof Boolean flag
        ? BigDecimal.valueOf(flag ? 1 : 0)
        : new BigDecimal(LakeValues.text(value, type));
  }
}
