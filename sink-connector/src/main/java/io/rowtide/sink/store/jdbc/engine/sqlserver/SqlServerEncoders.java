package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.MappedType;
import io.rowtide.sink.type.MirrorCellText;
import io.rowtide.sink.type.SqlType;
import java.sql.Types;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * How fields go through the bulk copy. Each has a type that neither driver nor server converts on
 * the way, and SQL then casts it to the mirror's.
 */
final class SqlServerEncoders {
  private static final int LONGEST_TIME = "0001-01-01T00:00:00.0000000+00:00".length();
  private static final int UUID_LENGTH = 36;
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private SqlServerEncoders() {}

  static StagedColumn of(LoadField field) {
    SqlType column = SqlType.parse(field.stagedAs());
    ColumnType type = field.type();
    if (column.isNationalText()) {
      return asText(
          field, column.size(), cell -> text(MirrorCellText.of(cell, type), column, field.inKey()));
    }
    return switch (type.kind()) {
      case BOOLEAN -> asValue(field, "bit", Types.BIT, cell -> cell);
      case INT16, INT32, INT64, DECIMAL, VARIABLE_DECIMAL -> number(field, column);
      case FLOAT32, FLOAT64 ->
          new StagedColumn(field, "float", Types.DOUBLE, cell -> floating(cell, type, column));
      case BYTES -> {
        String staged = SqlServerTypeRules.bytes(column.isBinary() ? column.size() : SqlType.MAX);
        yield asValue(field, staged, Types.VARBINARY, cell -> bytes((byte[]) cell, column));
      }
      case UUID ->
          asText(
              field, UUID_LENGTH, StagedColumn.refusingLiterals(type, cell -> uuid((String) cell)));
      case DATE, TIME, NANO_TIME, TIMESTAMP, NANO_TIMESTAMP, ZONED_TIMESTAMP ->
          asText(field, LONGEST_TIME, cell -> SqlServerTimeText.of(cell, type, column));
      case STRING, JSON, XML, ZONED_TIME, INTERVAL, ARRAY ->
          asText(field, SqlType.MAX, cell -> MirrorCellText.of(cell, type));
    };
  }

  private static StagedColumn asValue(
      LoadField field, String type, int jdbcType, UnaryOperator<Object> values) {
    return new StagedColumn(
        field, type, jdbcType, StagedColumn.refusingLiterals(field.type(), values));
  }

  private static StagedColumn asText(LoadField field, int units, UnaryOperator<Object> encoder) {
    return new StagedColumn(field, SqlServerTypeRules.text(units), Types.NVARCHAR, encoder);
  }

  /** A cast that overflows fails, so only digits after the point need a check here. */
  private static StagedColumn number(LoadField field, SqlType column) {
    if (!SqlServerTypeRules.INTEGERS.contains(column.base())) {
      DecimalDigits digits = SqlServerTypeRules.digits(column).orElseThrow();
      return asValue(field, digits.toString(), Types.DECIMAL, digits::exact);
    }
    return field.type().kind() == Kind.INT64
        ? asValue(field, "bigint", Types.BIGINT, cell -> cell)
        : asValue(field, "int", Types.INTEGER, cell -> ((Number) cell).intValue());
  }

  /** The documented ranges have no subnormal numbers, and only one zero. */
  private static Double floating(Object cell, ColumnType type, SqlType column) {
    double value = StagedColumn.doubleOf(cell);
    double least = column.is("real") ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    if (!Double.isFinite(value)) {
      throw UnsupportedValueException.literal(type);
    } else if (Math.abs(value) < least && Double.compare(value, 0.0) != 0) {
      throw new UnsupportedValueException(
          "holds a negative zero, or a number too near zero for SQL Server's " + column.base());
    }
    return value;
  }

  private static String text(String text, SqlType column, boolean inKey) {
    if (text.length() > column.size()) {
      throw new UnsupportedValueException(
          "holds more than the %s UTF-16 units that the mirror has room for"
              .formatted(column.size()),
          inKey ? MappedType.BYTES : MappedType.TEXT);
    } else if (SqlServerTypeRules.isFixed(column) && text.length() < column.size()) {
      throw new UnsupportedValueException("holds text that the mirror's nchar would pad");
    }
    return text;
  }

  private static byte[] bytes(byte[] bytes, SqlType column) {
    if (column.isBinary() && bytes.length > column.size()) {
      throw new UnsupportedValueException(
          "holds more than the %s bytes that the mirror has room for".formatted(column.size()));
    } else if (SqlServerTypeRules.isFixed(column) && bytes.length < column.size()) {
      throw new UnsupportedValueException("holds bytes that the mirror's binary would pad");
    }
    return bytes;
  }

  private static String uuid(String text) {
    if (!UUID.matcher(text).matches()) {
      throw new UnsupportedValueException("holds text that is no UUID");
    }
    return text;
  }
}
