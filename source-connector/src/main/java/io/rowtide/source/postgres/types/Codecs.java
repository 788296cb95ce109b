package io.rowtide.source.postgres.types;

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
final class Codecs {
  /** The stock converter reads each of these back as zero. */
  private static final Set<String> SPECIAL_FLOATS = Set.of("NaN", "Infinity", "-Infinity", "-0");

  private static final int LONG_DIGITS = 18;

  private Codecs() {}

  static Codec builtIn(String name, int modifier) {
    return switch (name) {
      case "bool" -> of(Kind.BOOLEAN, (text, from, to) -> text[from] == 't');
      case "int2" -> of(Kind.INT16, (text, from, to) -> (short) integer(text, from, to));
      case "int4" -> of(Kind.INT32, (text, from, to) -> (int) integer(text, from, to));
      case "int8", "oid" -> of(Kind.INT64, Codecs::integer);
      case "float4" -> floating(Kind.FLOAT32, Float::valueOf);
      case "float8" -> floating(Kind.FLOAT64, Double::valueOf);
      case "numeric" -> numeric(modifier);
      case "bytea" ->
          of(Kind.BYTES, (text, from, to) -> HexFormat.of().parseHex(string(text, from + 2, to)));
      case "json", "jsonb" -> of(Kind.JSON, Codecs::string);
      case "uuid" -> of(Kind.UUID, Codecs::string);
      case "xml" -> of(Kind.XML, Codecs::string);
      case "date" -> of(Kind.DATE, Temporals::date);
      case "time" -> of(Kind.TIME, Temporals::time);
      case "timetz" -> of(Kind.ZONED_TIME, Temporals::zonedTime);
      case "timestamp" -> of(Kind.TIMESTAMP, Temporals::timestamp);
      case "timestamptz" -> of(Kind.ZONED_TIMESTAMP, Temporals::zonedTimestamp);
      case "interval" -> of(Kind.INTERVAL, Temporals::interval);
      default -> text();
    };
  }

  static Codec text() {
    return of(Kind.STRING, Codecs::string);
  }

  private static Codec of(Kind kind, Codec.Decoder decoder) {
    return new Codec(ColumnType.of(kind), decoder);
  }

  static String string(byte[] text, int from, int to) {
    return new String(text, from, to - from, UTF_8);
  }

  static Literal literal(byte[] text, int from, int to) {
    return new Literal(string(text, from, to));
  }

  /** Passes over a decimal point, so it also gives a short decimal's unscaled value. */
  static long integer(byte[] text, int from, int to) {
    boolean negative = text[from] == '-';
    long value = 0;
    for (int i = negative ? from + 1 : from; i < to; i++) {
      if (text[i] != '.') {
        value = value * 10 - (text[i] - '0');
      }
    }
    return negative ? value : -value;
  }

  private static Codec floating(Kind kind, Function<String, Object> parser) {
    return of(
        kind,
        (text, from, to) -> {
          String value = string(text, from, to);
          return SPECIAL_FLOATS.contains(value) ? new Literal(value) : parser.apply(value);
        });
  }

  private static Codec numeric(int modifier) {
    if (modifier < 0) {
      return of(Kind.VARIABLE_DECIMAL, Codecs::decimal);
    }
    // Above a 4-byte header: the precision in the high half, and a signed 11-bit scale.
    int precision = (modifier - 4) >>> 16;
    int scale = (((modifier - 4) & 0x7ff) ^ 0x400) - 0x400;
    return new Codec(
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
    if (to - from > LONG_DIGITS) {
      return new BigDecimal(string(text, from, to));
    }
    int point = from;
    while (point < to && text[point] != '.') {
      point++;
    }
    return BigDecimal.valueOf(integer(text, from, to), Math.max(0, to - point - 1));
  }
}
