package io.rowtide.lake.export;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a range, whose bounds and values are compared as numbers. A time is its seconds. */
final class RowRange {
  /** The files do not show which rows the source has in the range. */
  static final class UnknownException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnknownException(String cause) {
      super(cause);
    }
  }

  private static final Set<Kind> NUMBERS =
      Set.of(Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL, Kind.VARIABLE_DECIMAL);

  private final MirrorColumn column;
  private final @Nullable BigDecimal from;
  private final @Nullable BigDecimal to;

  RowRange(Scope.@Nullable Range range, MirrorSchema schema) {
    int at =
        range == null
            ? -1
            : schema.shape().columns().stream().map(Column::name).toList().indexOf(range.column());
    if (range == null || at < 0) {
      throw new UnknownException("its events lack the range's column");
    }
    column = schema.cells().get(at);
    if (!NUMBERS.contains(column.type().kind())
        && !RowPartitions.TIMES.contains(column.type().kind())) {
      throw new UnknownException("the range's column is no number, date or timestamp here");
    }
    from = range.from().equals(Scope.Range.OPEN) ? null : number(range.from());
    to = range.to().equals(Scope.Range.OPEN) ? null : number(range.to());
  }

  String column() {
    return column.name();
  }

  boolean has(ExportedRow row) {
    String text = row.text(column.name());
    if (text == null) {
      return false;
    } else if (text.matches("(?i)-?infinity|NaN")) {
      return (text.startsWith("-") ? from : to) == null;
    }
    BigDecimal value = number(text);
    return (from == null || value.compareTo(from) >= 0) && (to == null || value.compareTo(to) < 0);
  }

  private BigDecimal number(String text) {
    try {
      if (NUMBERS.contains(column.type().kind())) {
        return new BigDecimal(text);
      }
      String iso = text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
      Instant time = OffsetDateTime.parse(iso.matches(".*T[\\d:.]+") ? iso + "Z" : iso).toInstant();
      return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
    } catch (DateTimeException | NumberFormatException malformed) {
      throw new UnknownException("a bound or a value of the range's column has no place in order");
    }
  }
}
