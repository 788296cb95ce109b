package io.rowtide.source.partition;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.time.LocalDate;
import java.util.Optional;

/**
 * The column whose ranges stand for a table's partitions. It is a whole number or a time, which
 * every target orders as the source does, and it is in the key, so it is never NULL.
 */
public record PartitionColumn(String name, CursorType type) {
  /** Every engine reads the text of the days from this one to the next. */
  private static final long FIRST_DAY = LocalDate.of(1000, 1, 1).toEpochDay();

  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  /** Empty if the shape has no such column. */
  public static Optional<PartitionColumn> of(Shape shape, String name) {
    return shape.key().stream()
        .map(shape.columns()::get)
        .filter(column -> column.name().equals(name))
        .findAny()
        .flatMap(column -> CursorType.of(column.type()))
        .map(type -> new PartitionColumn(name, type));
  }

  /** The ticks of a day's start, for a column of dates or times. */
  public long startOf(long epochDay) {
    return type == CursorType.DATE
        ? epochDay
        : Math.multiplyExact(epochDay, CursorType.MICROS_PER_DAY);
  }

  /** These values, and more where a bound is one that some engine could not take. */
  public TickRanges widen(TickRanges values) {
    if (type == CursorType.NUMBER) {
      return values;
    }
    long first = startOf(FIRST_DAY);
    long last = startOf(LAST_DAY);
    return TickRanges.union(
        values.spans().stream()
            .map(
                span ->
                    TickRanges.of(
                        span.from() < first ? Long.MIN_VALUE : Math.min(span.from(), last),
                        span.to() > last ? Long.MAX_VALUE : Math.max(span.to(), first)))
            .toList());
  }

  /** Whether a row may have one of the values. */
  public boolean mayBeAmong(TickRanges values, Shape shape, Row row) {
    int index = indexIn(shape);
    Object cell = index < 0 ? null : row.cell(index);
    return cell == null
        || !of(shape, name).equals(Optional.of(this))
        || values.contains(CursorType.ticks(cell, shape.columns().get(index).type().kind()));
  }

  /** A span as the source reads it, from a table that has this column. */
  public CursorBounds bounds(TickRanges.Span span, Shape shape) {
    return new CursorBounds(indexIn(shape), type, span.from(), span.to());
  }

  /** A span as an event names it. */
  public Scope.Range range(TickRanges.Span span) {
    return new Scope.Range(name, text(span.from()), text(span.to()));
  }

  private String text(long bound) {
    return bound == Long.MIN_VALUE || bound == Long.MAX_VALUE ? Scope.Range.OPEN : type.text(bound);
  }

  private int indexIn(Shape shape) {
    return shape.columns().stream().map(Column::name).toList().indexOf(name);
  }
}
