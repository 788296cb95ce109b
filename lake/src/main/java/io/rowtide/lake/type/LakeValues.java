package io.rowtide.lake.type;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.MirrorCellText;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Makes values for Iceberg's internal data model, in which a date is a number of days, a timestamp
 * a number of microseconds, and binary a {@link ByteBuffer}. Nothing here rounds.
 */
public final class LakeValues {
  private LakeValues() {}

  /**
   * What makes a cell, which is not null, a value for a column that holds its type. It throws
   * {@link BadValueException} if the column cannot hold that value.
   */
  public static UnaryOperator<Object> encoder(ColumnType from, Type to) {
    return switch (to.typeId()) {
      case STRING -> cell -> MirrorCellText.unicode(cell, from);
      case FLOAT -> cell -> cell instanceof Float ? cell : (Object) (float) floating(cell, from);
      case DOUBLE -> cell -> cell instanceof Double ? cell : (Object) floating(cell, from);
      default -> {
        UnaryOperator<Object> plain = plain(from, to);
        yield cell -> {
          if (cell instanceof Literal) {
            throw UnsupportedValueException.literal(from);
          }
          return plain.apply(cell);
        };
      }
    };
  }

  /** What makes a stored value one of a type that its column has been widened to. */
  public static UnaryOperator<Object> widener(Type to) {
    if (to instanceof Types.DecimalType decimal) {
      return new DecimalDigits(decimal.precision(), decimal.scale())::exact;
    } else if (to instanceof Types.ListType list) {
      return each(widener(list.elementType()));
    }
    return switch (to.typeId()) {
      case INTEGER ->
          value -> value instanceof Integer ? value : (Object) ((Number) value).intValue();
      case LONG -> value -> value instanceof Long ? value : (Object) ((Number) value).longValue();
      case DOUBLE -> value -> ((Number) value).doubleValue();
      default -> value -> value;
    };
  }

  /** A stored value as the text that a column mapped to text would have for it. */
  public static String text(Object value, Type type) {
    return MirrorCellText.of(cell(value, type), kindOf(type));
  }

  private static Object cell(Object value, Type type) {
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    } else if (type instanceof Types.ListType list) {
      return each(element -> cell(element, list.elementType())).apply(value);
    }
    return switch (kindOf(type).kind()) {
      case ZONED_TIMESTAMP -> CellText.instant((Long) value).toString();
      case STRING -> value.toString();
      default -> value;
    };
  }

  private static ColumnType kindOf(Type type) {
    return switch (type.typeId()) {
      case LIST -> ColumnType.arrayOf(kindOf(type.asListType().elementType()));
      case DECIMAL -> ColumnType.of(Kind.VARIABLE_DECIMAL);
      case BINARY -> ColumnType.of(Kind.BYTES);
      case DATE -> ColumnType.of(Kind.DATE);
      case TIMESTAMP ->
          ColumnType.of(
              ((Types.TimestampType) type).shouldAdjustToUTC()
                  ? Kind.ZONED_TIMESTAMP
                  : Kind.TIMESTAMP);
      default -> ColumnType.of(Kind.STRING);
    };
  }

  private static UnaryOperator<Object> plain(ColumnType from, Type to) {
    return switch (to.typeId()) {
      case BINARY -> cell -> ByteBuffer.wrap((byte[]) cell);
      case TIMESTAMP -> from.kind() == Kind.ZONED_TIMESTAMP ? instants() : cell -> cell;
      case LIST -> each(encoder(from.requireElement(), to.asListType().elementType()));
      default -> widener(to);
    };
  }

  /** Neighbours often share their time, as all do their {@code _synced_at}. */
  private static UnaryOperator<Object> instants() {
    Object[] last = {"", 0L};
    return cell -> {
      if (!cell.equals(last[0])) {
        last[1] = ExactTimes.instant((String) cell);
        last[0] = cell;
      }
      return last[1];
    };
  }

  static UnaryOperator<Object> each(UnaryOperator<Object> element) {
    return list ->
        ((List<?>) list).stream().map(it -> it == null ? null : element.apply(it)).toList();
  }

  private static double floating(Object cell, ColumnType type) {
    if (cell instanceof Literal literal) {
      return switch (literal.text()) {
        case "NaN", "Infinity", "-Infinity", "-0" -> Double.parseDouble(literal.text());
        default -> throw UnsupportedValueException.literal(type);
      };
    }
    return ((Number) cell).doubleValue();
  }
}
