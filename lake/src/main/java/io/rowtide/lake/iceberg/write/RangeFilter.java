package io.rowtide.lake.iceberg.write;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.type.Kind;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.RangeColumn;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.FineTimes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The test that picks a range's rows, and the columns that it reads. */
record RangeFilter(List<String> columns, Expression test) {
  static final RangeFilter ALL = new RangeFilter(List.of(), Expressions.alwaysTrue());

  /** With no range, every row. Blocks if the range makes no sense for the mirror. */
  @SuppressWarnings("UnusedException") // The parser's message has a bound, which is a row's value.
  static RangeFilter of(Scope.@Nullable Range range, MirrorSchema mirror, Schema schema) {
    if (range == null) {
      return ALL;
    }
    RangeColumn column = new RangeColumn(range, mirror);
    Kind kind = column.find(false).type().kind();
    Types.NestedField field = LakeColumns.field(schema, column.find(false).name());
    try {
      // Iceberg's own tests take NULL for the least value.
      Expression test = Expressions.notNull(field.name());
      if (!range.from().equals(Scope.Range.OPEN)) {
        test =
            Expressions.and(
                test,
                Expressions.greaterThanOrEqual(
                    field.name(), bound(range.from(), kind, field.type())));
      }
      if (!range.to().equals(Scope.Range.OPEN)) {
        test =
            Expressions.and(
                test, Expressions.lessThan(field.name(), bound(range.to(), kind, field.type())));
      }
      return new RangeFilter(List.of(field.name()), test);
    } catch (DateTimeException | IllegalArgumentException | BadValueException malformed) {
      throw column.badBounds();
    }
  }

  /** The rows that a source's partition held; empty if the mirror's column does not show them. */
  static Optional<RangeFilter> ofPartition(
      Scope.@Nullable Range range, MirrorSchema mirror, Schema schema) {
    try {
      return range == null || mirror.key().isEmpty()
          ? Optional.empty()
          : Optional.of(of(range, mirror, schema));
    } catch (TableBlockedException unusable) {
      return Optional.empty();
    }
  }

  private static Object bound(String text, Kind kind, Type type) {
    return switch (kind) {
      case INT16, INT32, INT64, DECIMAL, VARIABLE_DECIMAL ->
          type instanceof Types.DecimalType decimal
              ? new BigDecimal(new BigInteger(text)).setScale(decimal.scale())
              : (Object) Long.parseLong(text);
      case DATE -> (int) LocalDate.parse(text).toEpochDay();
      case TIMESTAMP ->
          ExactTimes.instant(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC).toString());
      case NANO_TIMESTAMP -> FineTimes.text(LocalDateTime.parse(text));
      case ZONED_TIMESTAMP -> ExactTimes.instant(text);
      default -> throw new IllegalArgumentException();
    };
  }
}
