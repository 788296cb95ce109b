package io.rowtide.lake.filesource;

import io.rowtide.source.method.extract.spool.TextDecoding;
import io.rowtide.source.method.extract.type.TextType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** A plain type of Parquet, with the text of its values that its column's type parses. */
record ParquetScalar(TextType type, Text reader, boolean hasNanos) {
  private static final int MOST_PRECISION = 999;

  /** Takes a field's place in a group, and which of its repetitions is wanted. */
  interface Text {
    String of(Group group, int at, int each);
  }

  String text(Group group, int at, int each) {
    return reader.of(group, at, each);
  }

  boolean isJsonLiteral(String text) {
    return type.equals(TextType.BOOLEAN)
        || type.equals(TextType.JSON)
        || ((type.isExactNumber() || type.isFloat())
            && Character.isDigit(text.charAt(text.length() - 1)));
  }

  /** Empty if it has no exact text. */
  static Optional<ParquetScalar> of(PrimitiveType field) {
    LogicalTypeAnnotation logical = field.getLogicalTypeAnnotation();
    PrimitiveTypeName stored = field.getPrimitiveTypeName();
    Text plain = Group::getValueToString;
    if (logical == null) {
      return Optional.of(
          switch (stored) {
            case BOOLEAN -> exact(TextType.BOOLEAN, plain);
            case INT32 -> exact(TextType.INTEGER, plain);
            case INT64 -> exact(TextType.BIGINT, plain);
            case FLOAT -> exact(TextType.REAL, plain);
            case DOUBLE -> exact(TextType.DOUBLE, plain);
            case INT96 ->
                new ParquetScalar(TextType.TIMESTAMP, ParquetScalar::impalaTimestamp, true);
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                ofBytes(TextType.BYTES, bytes -> "\\x" + HexFormat.of().formatHex(bytes));
          });
    } else if (logical instanceof IntLogicalTypeAnnotation whole) {
      return Optional.of(ofWhole(whole));
    } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return Optional.of(ofDecimal(decimal, stored));
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      return Optional.of(
          exact(
              TextType.DATE,
              (group, at, each) -> LocalDate.ofEpochDay(group.getInteger(at, each)).toString()));
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      return Optional.of(
          new ParquetScalar(
              TextType.TIME,
              (group, at, each) -> {
                Instant moment = instant(whole(group, at, each, stored), time.getUnit());
                return moment.getEpochSecond() == 86_400
                    ? "24:00:00"
                    : LocalTime.MIDNIGHT
                        .plusNanos(Duration.between(Instant.EPOCH, moment).toNanos())
                        .toString();
              },
              time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS));
    } else if (logical instanceof TimestampLogicalTypeAnnotation time) {
      String zone = time.isAdjustedToUTC() ? "Z" : "";
      return Optional.of(
          new ParquetScalar(
              zone.isEmpty() ? TextType.TIMESTAMP : TextType.TIMESTAMPTZ,
              (group, at, each) ->
                  LocalDateTime.ofInstant(
                          instant(group.getLong(at, each), time.getUnit()), ZoneOffset.UTC)
                      + zone,
              time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS));
    } else if (logical instanceof UUIDLogicalTypeAnnotation) {
      return Optional.of(
          ofBytes(
              TextType.UUID,
              bytes ->
                  new UUID(
                          ByteBuffer.wrap(bytes).getLong(0),
                          ByteBuffer.wrap(bytes).getLong(Long.BYTES))
                      .toString()));
    } else if (logical instanceof JsonLogicalTypeAnnotation) {
      return Optional.of(ofBytes(TextType.JSON, TextDecoding::utf8));
    } else if (logical instanceof StringLogicalTypeAnnotation
        || logical instanceof EnumLogicalTypeAnnotation) {
      return Optional.of(ofBytes(TextType.TEXT, TextDecoding::utf8));
    }
    // The type of a column that has only NULLs.
    return logical instanceof UnknownLogicalTypeAnnotation
        ? Optional.of(exact(TextType.TEXT, plain))
        : Optional.empty();
  }

  private static ParquetScalar exact(TextType type, Text text) {
    return new ParquetScalar(type, text, false);
  }

  private static ParquetScalar ofBytes(TextType type, Function<byte[], String> text) {
    return exact(type, (group, at, each) -> text.apply(group.getBinary(at, each).getBytes()));
  }

  private static ParquetScalar ofWhole(IntLogicalTypeAnnotation whole) {
    int bits = whole.getBitWidth() + (whole.isSigned() ? 0 : 1);
    if (bits > Long.SIZE) {
      return exact(
          TextType.decimal(20, 0),
          (group, at, each) -> Long.toUnsignedString(group.getLong(at, each)));
    } else if (bits == Integer.SIZE + 1) {
      return exact(
          TextType.BIGINT,
          (group, at, each) -> Integer.toUnsignedString(group.getInteger(at, each)));
    }
    return exact(
        bits <= Short.SIZE
            ? TextType.SMALLINT
            : bits <= Integer.SIZE ? TextType.INTEGER : TextType.BIGINT,
        Group::getValueToString);
  }

  private static ParquetScalar ofDecimal(
      DecimalLogicalTypeAnnotation decimal, PrimitiveTypeName stored) {
    int scale = decimal.getScale();
    return exact(
        decimal.getPrecision() > MOST_PRECISION
            ? TextType.DECIMAL
            : TextType.decimal(decimal.getPrecision(), scale),
        stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64
            ? (group, at, each) ->
                BigDecimal.valueOf(whole(group, at, each, stored), scale).toPlainString()
            : (group, at, each) ->
                new BigDecimal(new BigInteger(group.getBinary(at, each).getBytes()), scale)
                    .toPlainString());
  }

  private static long whole(Group group, int at, int each, PrimitiveTypeName stored) {
    return stored == PrimitiveTypeName.INT32 ? group.getInteger(at, each) : group.getLong(at, each);
  }

  private static Instant instant(long count, LogicalTypeAnnotation.TimeUnit unit) {
    return Instant.EPOCH.plus(
        count,
        switch (unit) {
          case MILLIS -> ChronoUnit.MILLIS;
          case MICROS -> ChronoUnit.MICROS;
          case NANOS -> ChronoUnit.NANOS;
        });
  }

  private static String impalaTimestamp(Group group, int at, int each) {
    NanoTime time = NanoTime.fromBinary(group.getInt96(at, each));
    return LocalDate.EPOCH
        .with(JulianFields.JULIAN_DAY, time.getJulianDay())
        .atStartOfDay()
        .plusNanos(time.getTimeOfDayNanos())
        .toString();
  }
}
