package io.rowtide.source.engine.generic;

import static io.rowtide.source.engine.generic.ExactReader.converting;

import io.rowtide.core.type.CellParsers;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.source.engine.ColumnReader;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How each of JDBC's types is read. */
final class StandardTypes {
  private static final int LONGEST_VARCHAR = 16_383;
  private static final int MOST_DIGITS = 1000;
  private static final int MICRO_DIGITS = 6;

  private StandardTypes() {}

  /** Empty if it cannot be read exactly. A type's name may say more than its number does. */
  static Optional<ExactReader> reader(GenericColumn column, @Nullable TimeAccess times) {
    String name = column.typeName();
    if (name.equals("UUID")) {
      return Optional.of(ExactReader.of(Kind.UUID, "uuid", parsing(CellParsers::uuid)));
    } else if (name.equals("JSON")) {
      return Optional.of(ExactReader.of(Kind.JSON, "json", StandardTypes::text));
    } else if (name.matches("(?s)ENUM\\b.*")) {
      return Optional.of(ExactReader.of(Kind.STRING, "text", StandardTypes::text));
    } else if (name.startsWith("DECFLOAT")) {
      return Optional.of(anyDecimal());
    } else if (name.matches("TIMESTAMP.*((?<!N)TZ|WITH (LOCAL )?TIME ZONE)")) {
      return Optional.ofNullable(instant(column, times));
    } else if (name.matches("TIME(?!STAMP).*(TZ|WITH TIME ZONE)")) {
      return Optional.empty();
    }
    return Optional.ofNullable(byNumber(column, times));
  }

  private static @Nullable ExactReader byNumber(GenericColumn column, @Nullable TimeAccess times) {
    boolean signed = column.signed();
    int size = column.precision();
    return switch (column.jdbcType()) {
      case Types.BOOLEAN -> converting(Kind.BOOLEAN, "boolean", ExactValues::truth);
      case Types.BIT -> size > 1 ? null : converting(Kind.BOOLEAN, "boolean", ExactValues::truth);
      case Types.TINYINT -> ExactReader.integer(Kind.INT16);
      case Types.SMALLINT -> ExactReader.integer(signed ? Kind.INT16 : Kind.INT32);
      case Types.INTEGER -> ExactReader.integer(signed ? Kind.INT32 : Kind.INT64);
      case Types.BIGINT -> signed ? ExactReader.integer(Kind.INT64) : ExactReader.decimal(20, 0);
      case Types.DECIMAL, Types.NUMERIC ->
          size > 0 && size <= MOST_DIGITS && column.scale() >= 0 && column.scale() <= size
              ? ExactReader.decimal(size, column.scale())
              : anyDecimal();
      case Types.REAL -> converting(Kind.FLOAT32, "real", ExactValues::float32);
      case Types.FLOAT, Types.DOUBLE ->
          converting(Kind.FLOAT64, "double precision", ExactValues::float64);
      case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR ->
          ExactReader.of(
              Kind.STRING,
              size > 0 && size <= LONGEST_VARCHAR ? "varchar(%s)".formatted(size) : "text",
              StandardTypes::text);
      case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
          ExactReader.of(Kind.STRING, "text", StandardTypes::text);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          ExactReader.of(
              Kind.BYTES,
              size > 0 && size <= LONGEST_VARCHAR ? "varbinary(%s)".formatted(size) : "blob",
              ResultSet::getBytes);
      case Types.DATE -> times == null ? null : date(times);
      case Types.TIME -> times == TimeAccess.JAVA_TIME ? time(column) : null;
      case Types.TIMESTAMP -> times == null ? null : timestamp(column, times);
      case Types.TIMESTAMP_WITH_TIMEZONE -> instant(column, times);
      default -> null;
    };
  }

  static ColumnReader.CellReader parsing(Function<String, Object> parser) {
    return ColumnReader.parsing("", parser).cell();
  }

  private static ExactReader anyDecimal() {
    return converting(Kind.VARIABLE_DECIMAL, "decimal", ExactValues::number);
  }

  private static @Nullable Object text(ResultSet row, int index)
      throws SQLException, CharacterCodingException {
    String text = row.getString(index);
    return text == null ? null : ExactValues.text(text, row, index);
  }

  private static ExactReader date(TimeAccess times) {
    return ExactReader.of(
        Kind.DATE,
        "date",
        (row, index) ->
            unlessNull(times.date(row, index), day -> Math.toIntExact(day.toEpochDay())));
  }

  private static ExactReader time(GenericColumn column) {
    boolean fine = column.scale() > MICRO_DIGITS;
    return ExactReader.of(
        fine ? Kind.NANO_TIME : Kind.TIME,
        fine ? "time(9)" : "time",
        (row, index) ->
            unlessNull(
                row.getObject(index, LocalTime.class),
                time ->
                    fine ? time.toNanoOfDay() : ExactValues.micros(time.atDate(LocalDate.EPOCH))));
  }

  private static ExactReader timestamp(GenericColumn column, TimeAccess times) {
    return column.scale() > MICRO_DIGITS
        ? ExactReader.of(
            Kind.NANO_TIMESTAMP,
            "timestamp(9)",
            (row, index) -> unlessNull(times.timestamp(row, index), ExactValues::nanos))
        : ExactReader.of(
            Kind.TIMESTAMP,
            "timestamp",
            (row, index) -> unlessNull(times.timestamp(row, index), ExactValues::micros));
  }

  /** The standard keeps each value's offset. A local zone's is only the session's. */
  private static @Nullable ExactReader instant(GenericColumn column, @Nullable TimeAccess times) {
    if (times != TimeAccess.JAVA_TIME) {
      return null;
    }
    boolean local = column.typeName().matches(".*(LOCAL|LTZ).*");
    return ExactReader.of(
        Kind.ZONED_TIMESTAMP,
        local ? "timestamptz" : SourceType.WITH_OFFSET,
        (row, index) ->
            unlessNull(
                row.getObject(index, OffsetDateTime.class),
                time -> {
                  ExactValues.require(!local || time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
                  return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                      local ? time.withOffsetSameInstant(ZoneOffset.UTC) : time);
                }));
  }

  private static <T> @Nullable Object unlessNull(@Nullable T value, Function<T, Object> convert) {
    return value == null ? null : convert.apply(value);
  }
}
