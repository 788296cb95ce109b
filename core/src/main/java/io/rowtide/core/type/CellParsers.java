package io.rowtide.core.type;

import io.rowtide.core.change.Literal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads text as a value of each kind. Each method throws rather than round or cut. */
public final class CellParsers {
  private static final int MOST_DIGITS = 2000;
  private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private CellParsers() {}

  /** A double as a cell. The JSON converter cannot carry some, so those are literals. */
  public static Object cellOf(double value) {
    if (Double.compare(value, -0.0) == 0) {
      return new Literal("-0");
    }
    return Double.isFinite(value) ? value : new Literal(Double.toString(value));
  }

  /** The double that reads as this number does. */
  public static Object floating(String text) {
    if (text.matches("NaN|-?Infinity|-0")) {
      return new Literal(text);
    }
    BigDecimal number = number(text);
    double value = number.doubleValue();
    require(
        Double.isFinite(value)
            && new BigDecimal(value)
                    .round(
                        new MathContext(
                            number.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN))
                    .compareTo(number)
                == 0);
    return value;
  }

  public static Boolean truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  /** Bounded, since a short text with a large exponent would take all memory. */
  public static BigDecimal number(String text) {
    if (text.equals("true") || text.equals("false")) {
      return truth(text) ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    require(text.length() <= MOST_DIGITS);
    BigDecimal number = new BigDecimal(text.strip());
    require(Math.abs((long) number.scale()) <= MOST_DIGITS);
    return number;
  }

  public static BigDecimal decimal(String text, int precision, int scale) {
    BigDecimal number = number(text).setScale(scale, RoundingMode.UNNECESSARY);
    require(number.precision() <= precision);
    return number;
  }

  public static Integer date(String text) {
    LocalDateTime moment = moment(text);
    require(moment.toLocalTime().equals(LocalTime.MIDNIGHT));
    return Math.toIntExact(moment.toLocalDate().toEpochDay());
  }

  public static Long timestamp(String text) {
    LocalDateTime moment = moment(text);
    require(moment.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
    return Math.addExact(
        Math.multiplyExact(moment.toEpochSecond(ZoneOffset.UTC), 1_000_000),
        moment.get(ChronoField.NANO_OF_SECOND) / 1000);
  }

  public static String uuid(String text) {
    String uuid = text.strip().toLowerCase(Locale.ROOT);
    require(UUID.matcher(uuid).matches());
    return uuid;
  }

  private static LocalDateTime moment(String text) {
    String iso = text.strip().replace(' ', 'T');
    return iso.contains("T") ? LocalDateTime.parse(iso) : LocalDate.parse(iso).atStartOfDay();
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }
}
