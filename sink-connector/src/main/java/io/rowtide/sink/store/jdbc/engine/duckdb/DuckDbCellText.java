package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.MirrorCellText;
import io.rowtide.sink.type.SqlType;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cells as the text that DuckDB's casts read exactly. A cast itself would round a decimal. */
final class DuckDbCellText {
  private static final Pattern DURATION =
      Pattern.compile(
          "P(?:(-?\\d+)Y)?(?:(-?\\d+)M)?(?:(-?\\d+)D)?(?:T(?:(-?\\d+)H)?(?:(-?\\d+)M)?(?:(-?\\d+(?:\\.\\d{1,6})?)0*S)?)?");
  private static final List<String> UNITS = List.of("years", "months", "days", "hours", "minutes");

  private DuckDbCellText() {}

  /** For a column of this type, which is no list. */
  static Function<Object, String> of(ColumnType type, String column) {
    if (column.equals(DuckDbTypeRules.TEXT)) {
      return cell -> MirrorCellText.unicode(cell, type);
    }
    Function<Object, String> values = values(type, column);
    return cell -> cell instanceof Literal literal ? literal(literal, type) : values.apply(cell);
  }

  /** The largest count of either sign stands for an infinity. */
  static long finite(long micros) {
    if (micros == Long.MAX_VALUE || micros <= -Long.MAX_VALUE) {
      throw new UnsupportedValueException("holds a moment that the target has no place for");
    }
    return micros;
  }

  /** DuckDB's compression takes the two zeros for one, and gives a run of them the first's sign. */
  static double floating(Object cell) {
    double value = StagedColumn.doubleOf(cell);
    if (Double.compare(value, -0.0) == 0) {
      throw new UnsupportedValueException(
          "holds a negative zero, whose sign DuckDB would not keep");
    }
    return value;
  }

  private static Function<Object, String> values(ColumnType type, String column) {
    return switch (type.kind()) {
      // A float's digits as a double are exact in a column of either width.
      case FLOAT32, FLOAT64 -> cell -> Double.toString(floating(cell));
      case DECIMAL, VARIABLE_DECIMAL -> {
        DecimalDigits digits = SqlType.parse(column).digits();
        yield cell -> digits.exact(cell).toPlainString();
      }
      case BYTES -> cell -> HexFormat.of().withPrefix("\\x").formatHex((byte[]) cell);
      case TIME ->
          type.isDuration()
              ? cell -> cell + " microseconds"
              : cell -> CellText.clock(ExactTimes.requireTimeOfDay((Long) cell));
      case TIMESTAMP -> cell -> CellText.sqlTimestamp(finite((Long) cell));
      case ZONED_TIMESTAMP ->
          cell -> CellText.sqlTimestamp(finite(ExactTimes.instant((String) cell))) + "+00";
      case ZONED_TIME -> cell -> ExactTimes.requireMicros((String) cell).replace("Z", "+00");
      case INTERVAL -> cell -> interval((String) cell);
      default -> cell -> MirrorCellText.unicode(cell, type);
    };
  }

  /** DuckDB has PostgreSQL's words for these. */
  private static String literal(Literal literal, ColumnType type) {
    boolean known =
        switch (type.kind()) {
          case FLOAT32, FLOAT64 -> true;
          case DATE, TIMESTAMP, ZONED_TIMESTAMP -> literal.text().matches("-?infinity");
          case TIME, ZONED_TIME -> literal.text().startsWith("24:00:00");
          default -> false;
        };
    if (!known) {
      throw UnsupportedValueException.literal(type);
    }
    return literal.text();
  }

  /** Part by part, so that months, days and time stay apart. DuckDB does not read ISO 8601. */
  private static String interval(String iso) {
    Matcher parts = DURATION.matcher(iso);
    if (!parts.matches()) {
      throw new UnsupportedValueException(
          "holds an interval that is not in whole days and microseconds");
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < UNITS.size(); i++) {
      if (parts.group(i + 1) != null) {
        text.append(parts.group(i + 1)).append(' ').append(UNITS.get(i)).append(' ');
      }
    }
    BigDecimal seconds =
        new BigDecimal(Objects.requireNonNullElse(parts.group(UNITS.size() + 1), "0"));
    return text + seconds.movePointRight(6).toPlainString() + " microseconds";
  }
}
