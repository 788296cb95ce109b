package io.rowtide.core.type;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import io.rowtide.core.change.Literal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;

/**
 * A cell as text that loses nothing. Masks hash these texts and mirrors store them, so they must
 * never change. A database that needs another spelling of some kinds spells only those itself.
 */
public final class CellText {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private CellText() {}

  /** The canonical text of a value or a literal: numbers with no exponent, times in ISO 8601. */
  public static String of(Object cell, ColumnType type) {
    if (cell instanceof Literal literal) {
      return literal.text();
    }
    return switch (type.kind()) {
      case BOOLEAN, INT16, INT32, INT64 -> cell.toString();
      case STRING, JSON, UUID, XML, ZONED_TIMESTAMP, ZONED_TIME, INTERVAL -> (String) cell;
      case DECIMAL, VARIABLE_DECIMAL -> ((BigDecimal) cell).toPlainString();
      case FLOAT32 -> shortest((Float) cell, true);
      case FLOAT64 -> shortest((Double) cell, false);
      case BYTES -> "\\x" + HexFormat.of().formatHex((byte[]) cell);
      case DATE -> LocalDate.ofEpochDay((Integer) cell).toString();
      case TIME -> clock((Long) cell);
      case TIMESTAMP -> ISO_LOCAL_DATE_TIME.format(instant((Long) cell).atOffset(ZoneOffset.UTC));
      case NANO_TIME -> ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay((Long) cell));
      case NANO_TIMESTAMP -> ISO_LOCAL_DATE_TIME.format(NanoTimestamps.timeOf(cell));
      case ARRAY -> array((List<?>) cell, element -> quoted(of(element, type.requireElement())));
    };
  }

  /** A date as SQL has it, with no plus sign. Years before 1 are counted through 0, and signed. */
  public static String sqlDate(long epochDay) {
    String text = LocalDate.ofEpochDay(epochDay).toString();
    return text.charAt(0) == '+' ? text.substring(1) : text;
  }

  /** A timestamp as SQL has it, with a space between its date and its time. */
  public static String sqlTimestamp(long epochMicros) {
    return sqlDate(Math.floorDiv(epochMicros, MICROS_PER_DAY))
        + ' '
        + clock(Math.floorMod(epochMicros, MICROS_PER_DAY));
  }

  /**
   * Hours, minutes, seconds, and the fraction without its trailing zeros. A time from MySQL can be
   * negative, or longer than a day.
   */
  public static String clock(long micros) {
    long seconds = Math.abs(micros / MICROS_PER_SECOND);
    long fraction = Math.abs(micros % MICROS_PER_SECOND);
    StringBuilder text = new StringBuilder(micros < 0 ? "-" : "");
    twoDigits(seconds / 3600, text).append(':');
    twoDigits(seconds / 60 % 60, text).append(':');
    twoDigits(seconds % 60, text);
    if (fraction > 0) {
      text.append('.');
    }
    for (long unit = MICROS_PER_SECOND / 10; fraction > 0; fraction %= unit, unit /= 10) {
      text.append(fraction / unit);
    }
    return text.toString();
  }

  /** An array in braces, given the text of each element that is not NULL. */
  public static String array(List<?> elements, Function<Object, String> elementText) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      text.add(element == null ? "NULL" : elementText.apply(element));
    }
    return text.toString();
  }

  /** Whether each surrogate is half of a pair. */
  public static boolean isUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      // With no other statement in the loop, the compiler drops it for Latin-1 text.
      if (Character.isSurrogate(text.charAt(i)) && !isPaired(text, i)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPaired(String text, int at) {
    return Character.isSupplementaryCodePoint(
        Character.isHighSurrogate(text.charAt(at))
            ? text.codePointAt(at)
            : text.codePointBefore(at + 1));
  }

  /** An array's element in double quotes. */
  public static String quoted(String element) {
    return '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  public static Instant instant(long epochMicros) {
    return Instant.EPOCH.plus(epochMicros, ChronoUnit.MICROS);
  }

  /** The fewest digits that read back the same. Java's own text differs between its versions. */
  private static String shortest(double value, boolean single) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = 1; ; digits++) {
      BigDecimal near = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if ((single ? (double) near.floatValue() : near.doubleValue()) == value) {
        return near.toPlainString();
      }
    }
  }

  private static StringBuilder twoDigits(long value, StringBuilder text) {
    return text.append(value < 10 ? "0" : "").append(value);
  }
}
