package io.rowtide.source.engine.generic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellParsers;
import io.rowtide.core.type.NanoTimestamps;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Objects;

/** Makes cells of drivers' values. Each method throws rather than round, cut or replace. */
final class ExactValues {
  private static final char REPLACEMENT = '\uFFFD';

  private ExactValues() {}

  static long int64(Object value) {
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    return number(value).longValueExact();
  }

  static short int16(Object value) {
    long number = int64(value);
    require(number == (short) number);
    return (short) number;
  }

  /** A binary fraction is no exact number. */
  static BigDecimal number(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    }
    require(
        value instanceof Long
            || value instanceof Integer
            || value instanceof Short
            || value instanceof Byte);
    return BigDecimal.valueOf(((Number) value).longValue());
  }

  static BigDecimal decimal(Object value, int precision, int scale) {
    BigDecimal number = number(value).setScale(scale, RoundingMode.UNNECESSARY);
    require(number.precision() <= precision);
    return number;
  }

  static Object float64(Object value) {
    require(value instanceof Double || value instanceof Float);
    return CellParsers.cellOf(((Number) value).doubleValue());
  }

  static Object float32(Object value) {
    Object wide = float64(value);
    if (wide instanceof Double number) {
      require((double) number.floatValue() == number);
      return number.floatValue();
    }
    return wide;
  }

  static Object truth(Object value) {
    if (value instanceof Boolean) {
      return value;
    }
    long number = int64(value);
    require(number == 0 || number == 1);
    return number == 1;
  }

  /**
   * A driver puts a mark where it cannot decode a byte. Only the bytes show who wrote that mark.
   */
  static String text(String text, ResultSet row, int index) throws CharacterCodingException {
    boolean marked = false;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      marked |= unit == REPLACEMENT;
      if (Character.isSurrogate(unit)) {
        require(i + 1 < text.length() && Character.isSurrogatePair(unit, text.charAt(++i)));
      }
    }
    if (marked) {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(bytesOf(row, index)));
    }
    return text;
  }

  /** A driver that gives no bytes for text has had it decoded by its database. */
  private static byte[] bytesOf(ResultSet row, int index) {
    try {
      return Objects.requireNonNullElse(row.getBytes(index), new byte[0]);
    } catch (SQLException notBytes) {
      return new byte[0];
    }
  }

  static long micros(LocalDateTime time) {
    require(time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
    return Math.addExact(
        Math.multiplyExact(time.toEpochSecond(ZoneOffset.UTC), 1_000_000L),
        time.get(ChronoField.NANO_OF_SECOND) / 1000);
  }

  /** Outside the years that a count holds, a cell has seven digits. */
  static Object nanos(LocalDateTime time) {
    Object cell = NanoTimestamps.cellOf(time);
    require(!(cell instanceof Literal) || time.get(ChronoField.NANO_OF_SECOND) % 100 == 0);
    return cell;
  }

  static void require(boolean exact) {
    if (!exact) {
      throw new IllegalArgumentException();
    }
  }
}
