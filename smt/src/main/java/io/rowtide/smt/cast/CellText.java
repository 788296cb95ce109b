package io.rowtide.smt.cast;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.NanoTimestamps;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A cell as text that loses nothing. Hashes are made of it and stored, so it must never change. */
public final class CellText {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private CellText() {}

  /** The text of a value or a literal. */
  public static String of(Object cell, ColumnType type) {
    if (cell instanceof Literal literal) {
      return literal.text();
    }
    return switch (type.kind()) {
      case DECIMAL, VARIABLE_DECIMAL -> ((BigDecimal) cell).toPlainString();
      case FLOAT32 -> shortest((Float) cell, true);
      case FLOAT64 -> shortest((Double) cell, false);
      case BYTES -> "\\x" + HexFormat.of().formatHex((byte[]) cell);
      case DATE -> LocalDate.ofEpochDay((Integer) cell).toString();
      case TIME -> time((Long) cell);
      case TIMESTAMP -> ISO_LOCAL_DATE_TIME.format(instant((Long) cell).atOffset(ZoneOffset.UTC));
      case NANO_TIME -> ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay((Long) cell));
      case NANO_TIMESTAMP -> ISO_LOCAL_DATE_TIME.format(NanoTimestamps.timeOf(cell));
      case ARRAY -> array((List<?>) cell, type.requireElement());
      default -> cell.toString();
    };
  }

  public static Instant instant(long epochMicros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(epochMicros, MICROS_PER_SECOND),
        Math.floorMod(epochMicros, MICROS_PER_SECOND) * 1000);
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

  /** From MySQL a time can be negative, or longer than a day. */
  private static String time(long micros) {
    Duration time = Duration.of(micros, ChronoUnit.MICROS).abs();
    return String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d.%09d",
            micros < 0 ? "-" : "",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart(),
            time.toNanosPart())
        .replaceFirst("\\.?0*$", "");
  }

  private static String array(List<?> elements, ColumnType type) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      text.add(
          element == null
              ? "NULL"
              : '"' + of(element, type).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return text.toString();
  }
}
