package io.rowtide.sink.store.jdbc.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SqlServerEncodersTest {
  /** What the driver's bulk copy casts a value of each type to. */
  private static final Map<Integer, Class<?>> CLASSES =
      Map.of(
          Types.BIT, Boolean.class,
          Types.INTEGER, Integer.class,
          Types.BIGINT, Long.class,
          Types.DOUBLE, Double.class,
          Types.DECIMAL, BigDecimal.class,
          Types.NVARCHAR, String.class,
          Types.VARBINARY, byte[].class);

  static List<Arguments> exact() {
    return List.of(
        arguments(Kind.BOOLEAN, "bit", true, true),
        arguments(Kind.INT16, "tinyint", (short) 255, 255),
        arguments(Kind.INT32, "bigint", -1, -1),
        arguments(Kind.INT64, "bigint", Long.MIN_VALUE, Long.MIN_VALUE),
        arguments(Kind.INT32, "decimal(12,2)", 7, new BigDecimal("7.00")),
        arguments(Kind.DECIMAL, "money", new BigDecimal("-1.5"), new BigDecimal("-1.5000")),
        arguments(Kind.FLOAT32, "real", 0.1f, (double) 0.1f),
        arguments(Kind.FLOAT64, "float", 0.0, 0.0),
        arguments(Kind.FLOAT64, "float", -Double.MIN_NORMAL, -Double.MIN_NORMAL),
        arguments(Kind.STRING, "nvarchar(4)", "😀\0 ", "😀\0 "),
        arguments(Kind.BYTES, "geometry", new byte[9000], new byte[9000]),
        arguments(Kind.DATE, "date", -141_432, "1582-10-10"),
        arguments(Kind.TIME, "time(0)", 0L, "00:00:00"),
        arguments(Kind.NANO_TIME, "time(7)", 100L, "00:00:00.0000001"),
        arguments(Kind.TIMESTAMP, "datetime", -3000L, "1969-12-31T23:59:59.997"),
        arguments(Kind.TIMESTAMP, "smalldatetime", 60_000_000L, "1970-01-01T00:01:00"),
        // The tests' own zone has no such hour.
        arguments(
            Kind.TIMESTAMP, "datetime2(6)", 1_710_037_800_000_001L, "2024-03-10T02:30:00.000001"),
        arguments(Kind.NANO_TIMESTAMP, "datetime2(7)", -100L, "1969-12-31T23:59:59.9999999"),
        arguments(
            Kind.NANO_TIMESTAMP,
            "datetime2(7)",
            new Literal("9999-12-31 23:59:59.9999999"),
            "9999-12-31T23:59:59.9999999"),
        arguments(
            Kind.ZONED_TIMESTAMP,
            "datetimeoffset(0)",
            "0001-01-01T00:00Z",
            "0001-01-01T00:00:00+00:00"),
        arguments(
            Kind.ZONED_TIMESTAMP,
            "datetimeoffset(7)",
            "2024-01-01T00:00:00.1234567-14:00",
            "2024-01-01T00:00:00.1234567-14:00"));
  }

  static List<Arguments> unfit() {
    return List.of(
        arguments(Kind.DECIMAL, "money", new BigDecimal("0.00001")),
        arguments(Kind.DECIMAL, "decimal(38,18)", new Literal("NaN")),
        arguments(Kind.FLOAT32, "real", Float.MIN_VALUE),
        arguments(Kind.FLOAT64, "float", new Literal("-0")),
        arguments(Kind.FLOAT64, "float", new Literal("Infinity")),
        arguments(Kind.STRING, "nvarchar(2)", "ab "),
        arguments(Kind.STRING, "nvarchar(1)", "😀"),
        arguments(Kind.STRING, "nchar(2)", "a"),
        arguments(Kind.BYTES, "varbinary(2)", new byte[3]),
        arguments(Kind.BYTES, "binary(2)", new byte[1]),
        arguments(Kind.UUID, "uniqueidentifier", "00000000-0000-0000-0000-0000000000001"),
        arguments(Kind.DATE, "date", -719_163),
        arguments(Kind.DATE, "date", new Literal("0000-00-00")),
        arguments(Kind.TIME, "time(6)", -1L),
        arguments(Kind.TIME, "time(6)", 86_400_000_000L),
        arguments(Kind.TIME, "time(3)", 1L),
        arguments(Kind.NANO_TIME, "time(7)", 1L),
        arguments(Kind.TIMESTAMP, "datetime", 1000L),
        arguments(Kind.TIMESTAMP, "smalldatetime", 1_000_000L),
        arguments(Kind.TIMESTAMP, "datetime2(6)", Long.MAX_VALUE),
        arguments(Kind.ZONED_TIMESTAMP, "datetimeoffset(6)", "0001-01-01T00:00+01:00"),
        arguments(Kind.ZONED_TIMESTAMP, "datetimeoffset(6)", "2024-01-01T00:00+00:19:32"),
        arguments(Kind.ZONED_TIMESTAMP, "datetimeoffset(6)", "2024-01-01T00:00:00.0000001Z"));
  }

  @ParameterizedTest
  @MethodSource("exact")
  void aValueGoesAsTheClassThatTheDriverExpects(Kind kind, String type, Object cell, Object sent) {
    StagedColumn column = column(kind, type);

    assertThat(column.encoder().apply(cell))
        .isEqualTo(sent)
        .isInstanceOf(CLASSES.get(column.jdbcType()));
  }

  @ParameterizedTest
  @MethodSource("unfit")
  void aValueThatACastWouldChangeIsRefused(Kind kind, String type, Object cell) {
    StagedColumn column = column(kind, type);

    assertThatThrownBy(() -> column.encoder().apply(cell))
        .isInstanceOf(UnsupportedValueException.class);
  }

  private static StagedColumn column(Kind kind, String type) {
    return SqlServerEncoders.of(new LoadField("c", 0, ColumnType.of(kind), type, false));
  }
}
