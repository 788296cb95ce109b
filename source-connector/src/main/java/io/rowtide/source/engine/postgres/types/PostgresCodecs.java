package io.rowtide.source.engine.postgres.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.Function;

/** The codecs of the built-in types. A type that is not listed travels as its text. */
final class PostgresCodecs {
  /** The stock converter reads each of these back as zero. */
  private static final Set<String> SPECIAL_FLOATS = Set.of("NaN", "Infinity", "-Infinity", "-0");

  private static final int LONG_DIGITS = 18;

  /** The server allows 131,072 digits before the point, and 16,383 after it. */
  private static final int LONGEST_NUMERIC = 150_000;

  private PostgresCodecs() {}

  static PostgresCodec builtIn(String name, int modifier) {
    return switch (name) {
      case "bool" -> of(Kind.BOOLEAN, PostgresCodecs::truth);
      case "int2" ->
          of(Kind.INT16, (text, from, to) -> (short) integer(text, from, to, Short.MAX_VALUE));
      case "int4" ->
          of(Kind.INT32, (text, from, to) -> (int) integer(text, from, to, Integer.MAX_VALUE));
      case "int8", "oid" ->
          of(Kind.INT64, (text, from, to) -> integer(text, from, to, Long.MAX_VALUE));
      case "float4" -> floating(Kind.FLOAT32, Float::valueOf);
      case "float8" -> floating(Kind.FLOAT64, Double::valueOf);
      case "numeric" -> numeric(modifier);
      case "bytea" -> of(Kind.BYTES, PostgresCodecs::bytes);
      case "json", "jsonb" -> of(Kind.JSON, PostgresCodecs::string);
      case "uuid" -> of(Kind.UUID, PostgresCodecs::string);
      case "xml" -> of(Kind.XML, PostgresCodecs::string);
      case "date" -> of(Kind.DATE, PostgresTemporals::date);
      case "time" -> of(Kind.TIME, PostgresTemporals::time);
      case "timetz" -> of(Kind.ZONED_TIME, PostgresTemporals::zonedTime);
      case "timestamp" -> of(Kind.TIMESTAMP, PostgresTemporals::timestamp);
      case "timestamptz" -> of(Kind.ZONED_TIMESTAMP, PostgresTemporals::zonedTimestamp);
      case "interval" -> of(Kind.INTERVAL, PostgresTemporals::interval);
      default -> text();
    };
  }

  static PostgresCodec text() {
    return of(Kind.STRING, PostgresCodecs::string);
  }

  private static PostgresCodec of(Kind kind, PostgresCodec.Decoder decoder) {
    return new PostgresCodec(ColumnType.of(kind), decoder);
  }

  static String string(byte[] text, int from, int to) {
    return new String(text, from, to - from, UTF_8);
  }

  static Literal literal(byte[] text, int from, int to) {
    return new Literal(string(text, from, to));
  }

  static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException();
    }
  }

  /** Appends digits to a number, with no regard for overflow. */
  static long digits(long number, byte[] text, int from, int to) {
    long value = number;
    for (int i = from; i < to; i++) {
      int digit = text[i] - '0';
      require(digit >= 0 && digit <= 9);
      value = value * 10 + digit;
    }
    return value;
  }

  private static long integer(byte[] text, int from, int to, long most) {
    boolean negative = text[from] == '-';
    int first = negative ? from + 1 : from;
    long magnitude = digits(0, text, first, to);
    // Nineteen digits fit in 64 unsigned bits.
    require(
        first < to
            && to - first <= LONG_DIGITS + 1
            && Long.compareUnsigned(magnitude, negative ? most + 1 : most) <= 0);
    return negative ? -magnitude : magnitude;
  }

  private static Boolean truth(byte[] text, int from, int to) {
    require(to == from + 1 && (text[from] == 't' || text[from] == 'f'));
    return text[from] == 't';
  }

  private static byte[] bytes(byte[] text, int from, int to) {
    require(to - from >= 2 && text[from] == '\\' && text[from + 1] == 'x');
    return HexFormat.of().parseHex(string(text, from + 2, to));
  }

  private static PostgresCodec floating(Kind kind, Function<String, Object> parser) {
    return of(
        kind,
        (text, from, to) -> {
          String value = string(text, from, to);
          return SPECIAL_FLOATS.contains(value) ? new Literal(value) : parser.apply(value);
        });
  }

  private static PostgresCodec numeric(int modifier) {
    if (modifier < 0) {
      return of(Kind.VARIABLE_DECIMAL, PostgresCodecs::decimal);
    }
    // Above a 4-byte header: the precision in the high half, and a signed 11-bit scale.
    int precision = (modifier - 4) >>> 16;
    int scale = (((modifier - 4) & 0x7ff) ^ 0x400) - 0x400;
    return new PostgresCodec(
        ColumnType.decimal(precision, scale),
        (text, from, to) -> {
          Object value = decimal(text, from, to);
          return value instanceof BigDecimal d
              ? d.setScale(scale, RoundingMode.UNNECESSARY)
              : value;
        });
  }

  private static Object decimal(byte[] text, int from, int to) {
    if (text[to - 1] > '9') {
      return literal(text, from, to);
    }
    int first = text[from] == '-' ? from + 1 : from;
    int point = first;
    while (point < to && text[point] != '.') {
      point++;
    }
    require(point > first && point <= to && point != to - 1 && to - from <= LONGEST_NUMERIC);
    long unscaled = digits(digits(0, text, first, point), text, point + 1, to);
    return to - from > LONG_DIGITS
        ? new BigDecimal(string(text, from, to))
        : BigDecimal.valueOf(first > from ? -unscaled : unscaled, Math.max(0, to - point - 1));
  }
}
