package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.Unfit;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.type.Digits;
import io.rowtide.sink.type.Mapping;
import io.rowtide.sink.type.ValueText;
import java.sql.Types;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * How a field goes through the bulk copy. It has a type that neither driver nor server converts on
 * the way, and SQL then casts it to the mirror's. A cast would round or cut without a word, so the
 * encoder refuses each value that the mirror's type does not hold exactly.
 *
 * @param type its type in the staging table
 * @param jdbcType the same for the driver, with the precision and the scale
 */
record StagedColumn(
    String type, int jdbcType, int precision, int scale, UnaryOperator<Object> encoder) {
  private static final int LONGEST_TIME = "0001-01-01T00:00:00.0000000+00:00".length();
  private static final int UUID_LENGTH = 36;
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  static StagedColumn of(Field field) {
    TypeName column = TypeName.parse(field.stagedAs());
    ColumnType type = field.type();
    if (column.isText()) {
      return text(column.size(), cell -> text(ValueText.of(cell, type), column, field.inKey()));
    }
    return switch (type.kind()) {
      case BOOLEAN -> plain("bit", Types.BIT, values(type, cell -> cell));
      case INT16, INT32, INT64, DECIMAL, VARIABLE_DECIMAL -> number(type, column);
      case FLOAT32, FLOAT64 -> plain("float", Types.DOUBLE, cell -> floating(cell, type, column));
      case BYTES -> {
        int size = column.isBinary() ? column.size() : TypeName.MAX;
        yield new StagedColumn(
            TypeName.bytes(size),
            Types.VARBINARY,
            size,
            0,
            values(type, cell -> bytes((byte[]) cell, column)));
      }
      case UUID -> text(UUID_LENGTH, values(type, cell -> uuid((String) cell)));
      case DATE, TIME, NANO_TIME, TIMESTAMP, NANO_TIMESTAMP, ZONED_TIMESTAMP ->
          text(LONGEST_TIME, cell -> TimeText.of(cell, type, column));
      case STRING, JSON, XML, ZONED_TIME, INTERVAL, ARRAY ->
          text(TypeName.MAX, cell -> ValueText.of(cell, type));
    };
  }

  private static StagedColumn plain(String type, int jdbcType, UnaryOperator<Object> encoder) {
    return new StagedColumn(type, jdbcType, 0, 0, encoder);
  }

  private static StagedColumn text(int units, UnaryOperator<Object> encoder) {
    return new StagedColumn(TypeName.text(units), Types.NVARCHAR, units, 0, encoder);
  }

  /** A cast that overflows fails, so only digits after the point need a check here. */
  private static StagedColumn number(ColumnType type, TypeName column) {
    if (column.isInteger() && type.kind() == Kind.INT64) {
      return plain("bigint", Types.BIGINT, values(type, cell -> cell));
    } else if (column.isInteger()) {
      return plain("int", Types.INTEGER, values(type, cell -> ((Number) cell).intValue()));
    }
    Digits digits = column.digits().orElseThrow();
    UnaryOperator<Object> exact = digits::exact;
    return new StagedColumn(
        digits.toString(), Types.DECIMAL, digits.precision(), digits.scale(), values(type, exact));
  }

  private static UnaryOperator<Object> values(ColumnType type, UnaryOperator<Object> encoder) {
    return cell -> {
      if (cell instanceof Literal) {
        throw Unfit.literal(type);
      }
      return encoder.apply(cell);
    };
  }

  /** The documented ranges have no subnormal numbers, and only one zero. */
  private static Double floating(Object cell, ColumnType type, TypeName column) {
    double value =
        cell instanceof Literal literal
            ? Double.parseDouble(literal.text())
            : ((Number) cell).doubleValue();
    double least = column.base().equals("real") ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    if (!Double.isFinite(value)) {
      throw Unfit.literal(type);
    } else if (Math.abs(value) < least && Double.compare(value, 0.0) != 0) {
      throw new Unfit(
          "holds a negative zero, or a number too near zero for SQL Server's " + column.base());
    }
    return value;
  }

  private static String text(String text, TypeName column, boolean inKey) {
    if (text.length() > column.size()) {
      throw new Unfit(
          "holds more than the %s UTF-16 units that the mirror has room for"
              .formatted(column.size()),
          inKey ? Mapping.BYTES : Mapping.TEXT);
    } else if (column.isFixed() && text.length() < column.size()) {
      throw new Unfit("holds text that the mirror's nchar would pad");
    }
    return text;
  }

  private static byte[] bytes(byte[] bytes, TypeName column) {
    if (column.isBinary() && bytes.length > column.size()) {
      throw new Unfit(
          "holds more than the %s bytes that the mirror has room for".formatted(column.size()));
    } else if (column.isFixed() && bytes.length < column.size()) {
      throw new Unfit("holds bytes that the mirror's binary would pad");
    }
    return bytes;
  }

  private static String uuid(String text) {
    if (!UUID.matcher(text).matches()) {
      throw new Unfit("holds text that is no UUID");
    }
    return text;
  }
}
