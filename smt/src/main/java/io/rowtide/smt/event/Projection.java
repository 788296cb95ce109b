package io.rowtide.smt.event;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.ColumnId;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a table's changes the columns of a plan. */
final class Projection {
  private final InputTable table;
  private final List<OutputColumn> columns;
  private final Shape shape;

  Projection(InputTable table, Shape from, List<OutputColumn> columns) {
    this.table = table;
    this.columns = columns;
    Set<String> names = new HashSet<>();
    Map<Integer, Integer> places = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      OutputColumn column = columns.get(i);
      if (!names.add(column.name())) {
        throw new FatalTransformError(
            "%s would have two columns named %s. Give one another name, or drop it first."
                .formatted(table.id(), column.name()));
      } else if (column.from() != null) {
        places.put(column.from().index(), i);
      }
    }
    shape =
        new Shape(
            from.table(),
            columns.stream()
                .map(column -> new Column(column.name(), column.type(), idOf(column, from)))
                .toList(),
            from.key().stream().map(places::get).toList());
  }

  /** A column is the one whose place it takes, under whatever name. */
  private static String idOf(OutputColumn column, Shape from) {
    InputColumn input = column.from();
    if (input == null) {
      return ColumnId.NONE;
    }
    Column source = from.columns().get(input.index());
    return source.name().equals(column.name()) ? source.id() : source.idOnceRenamed();
  }

  Shape shape() {
    return shape;
  }

  Change apply(Change change) {
    Row before = change.before();
    Row after = change.after();
    Link link = change.link();
    return new Change(
        shape,
        change.op(),
        before == null ? null : oldRow(before, link == null),
        after == null ? null : newRow(after),
        change.sourceTimeMs(),
        link == null ? null : follow(link),
        change.endsSnapshot());
  }

  private Row newRow(Row row) {
    @Nullable Object[] cells = new Object[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = columns.get(i).cell(row);
    }
    return new Row(cells);
  }

  /** Only the key of an old row is sure to be logged. A cell that is not known is NULL there. */
  private Row oldRow(Row row, boolean foreign) {
    boolean bare = isBare(row);
    @Nullable Object[] cells = new Object[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      OutputColumn column = columns.get(i);
      if (column.inKey() || !bare) {
        cells[i] = foreign && !column.inKey() ? ifKnown(column, row) : column.cell(row);
      }
    }
    return new Row(cells);
  }

  private boolean isBare(Row row) {
    for (InputColumn column : table.columns()) {
      if (!column.inKey() && row.cell(column.index()) != null) {
        return false;
      }
    }
    return true;
  }

  /** Debezium's fillers may fit no formula. One that fails without them too has another cause. */
  private @Nullable Object ifKnown(OutputColumn column, Row row) {
    try {
      return column.cell(row);
    } catch (FatalTransformError perhapsUnknown) {
      column.cell(DebeziumFallbackValues.asNulls(row, table));
      return null;
    }
  }

  /** A scope may name the column by which it chooses the rows that it replaces or sweeps. */
  private Link follow(Link link) {
    Scope.RangeSweep sweep = link.scope().rangeSweep();
    Scope.Range range = sweep == null ? link.scope().range() : sweep.range();
    if (range == null) {
      return link;
    }
    Scope.Range renamed =
        columns.stream()
            .filter(column -> column.copies(range.column()))
            .map(column -> new Scope.Range(column.name(), range.from(), range.to()))
            .findFirst()
            .orElse(null);
    if (renamed == null && sweep == null) {
      throw new FatalTransformError(
          "A full refresh of %s replaces a range of its column %s, which a transform drops or changes, so the sink could not tell which rows to replace. Leave that column as it is, or refresh the whole table."
              .formatted(table.id(), range.column()));
    }
    Scope scope =
        sweep == null
            ? new Scope(link.scope().ending(), renamed)
            : Scope.sweeping(sweep.floor(), renamed);
    return new Link(
        link.position(), link.prev(), link.seq(), link.generation(), scope, link.resumes());
  }
}
