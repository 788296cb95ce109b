package io.rowtide.source.engine.generic;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.Select;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the SELECT for some rows of a table, view or query, in which that has the alias {@code t}.
 */
final class GenericTableSql {
  final DatabaseFlavor flavor;
  final DescribedRelation described;
  final Shape shape;
  private final CastAdvice advice;
  private final List<GenericColumn> columns;
  private final ExactReader[] readers;
  private final String filter;

  /** Every column that is not excluded must have a reader. */
  GenericTableSql(
      DatabaseFlavor flavor, DescribedRelation described, ColumnChoice choice, String filter) {
    this.flavor = flavor;
    this.described = described;
    this.filter = filter;
    advice = new CastAdvice(flavor, described, choice);
    columns = choice.keptOf(described.columns());
    readers =
        columns.stream()
            .map(column -> flavor.reader(column).orElseThrow())
            .toArray(ExactReader[]::new);
    shape =
        Shape.keyedBy(
            described.id(),
            IntStream.range(0, readers.length).mapToObj(this::eventColumn).toList(),
            choice.key());
  }

  private Column eventColumn(int column) {
    ExactReader reader = readers[column];
    return new Column(
        columns.get(column).name(),
        reader
            .type()
            .declaredAs(new SourceType(flavor.database.subprotocol(), reader.declaration())));
  }

  Kind kind(int column) {
    return readers[column].type().kind();
  }

  /** Whether its rows can change only when the database is written to. */
  boolean isStored() {
    return !described.isView() && filter.isEmpty();
  }

  /** With no index or no limit, each page would read the whole table. */
  boolean hasCheapPages(List<Integer> order) {
    return !flavor.limitClause().isEmpty()
        && described
            .keys()
            .indexes()
            .order(order.stream().map(column -> columns.get(column).name()).toList());
  }

  /** Whether a read can go on from a position. A cursor's bounds rule its own NULLs out. */
  boolean canResume(List<Integer> order) {
    return !order.isEmpty()
        && order.stream()
            .allMatch(
                column ->
                    flavor.canResumeAt(
                        kind(column),
                        shape.key().contains(column) && !columns.get(column).notNull()));
  }

  /** Its result may have rows outside the bounds, and past the limit. */
  RowQuery query(Select select, boolean resumes) {
    List<Object> values = new ArrayList<>();
    List<String> conditions = new ArrayList<>();
    CursorBounds bounds = select.bounds();
    if (!filter.isEmpty()) {
      conditions.add(Select.enclose(filter));
    }
    if (bounds != null) {
      conditions.add(flavor.within(name(bounds.column()), bounds, values));
    }
    if (bounds != null && select.descending()) {
      flavor
          .nearHighest(name(bounds.column()), kind(bounds.column()), fromWhere(conditions))
          .ifPresent(conditions::add);
    }
    if (select.withoutKey()) {
      conditions.add(
          shape.key().stream()
              .map(column -> name(column) + " IS NULL")
              .collect(joining(" OR ", "(", ")")));
    }
    if (resumes && !select.after().isEmpty()) {
      List<Integer> order = select.order();
      List<Object> position =
          IntStream.range(0, order.size())
              .mapToObj(i -> parameter(select.after().get(i), order.get(i)))
              .toList();
      conditions.add(flavor.after(order.stream().map(this::name).toList(), position, values));
    }
    if (select.limit() == 0) {
      conditions.add("1 = 0");
    }
    return new RowQuery(
        IntStream.range(0, readers.length)
            .mapToObj(column -> readers[column].expression().formatted(name(column)))
            .toList(),
        fromWhere(conditions),
        orderBy(select) + limit(select),
        values);
  }

  private String fromWhere(List<String> conditions) {
    return " FROM %s t%s%s"
        .formatted(
            described.relation().from(),
            conditions.isEmpty() ? "" : " WHERE ",
            String.join(" AND ", conditions));
  }

  private String orderBy(Select select) {
    return select.order().isEmpty()
        ? ""
        : select.order().stream()
            .map(
                column ->
                    flavor.sortKey(name(column), kind(column))
                        + (select.descending() ? " DESC" : ""))
            .collect(joining(", ", " ORDER BY ", ""));
  }

  /** Rows that are outside the bounds must not count towards it. */
  private String limit(Select select) {
    CursorBounds bounds = select.bounds();
    boolean exact =
        bounds == null
            || flavor.boundsExactly(bounds.cursorType())
            || (bounds.from() == Long.MIN_VALUE && bounds.to() == Long.MAX_VALUE);
    return exact && select.limit() != Select.ALL && select.limit() > 0
        ? flavor.limitClause().formatted(select.limit())
        : "";
  }

  private String name(int column) {
    return "t." + flavor.database.quote(columns.get(column).name());
  }

  String positionText(Object cell) {
    return cell instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : cell.toString();
  }

  private Object parameter(String text, int column) {
    return switch (kind(column)) {
      case STRING -> text;
      case BYTES -> HexFormat.of().parseHex(text);
      case DECIMAL -> new BigDecimal(text);
      default -> Long.valueOf(text);
    };
  }

  /** The row that a result stands on. */
  Row row(ResultSet result) throws SQLException {
    @Nullable Object[] cells = new Object[readers.length];
    for (int i = 0; i < cells.length; i++) {
      try {
        cells[i] = readers[i].cell().read(result, i + 1);
      } catch (CharacterCodingException notText) {
        throw advice.ofValue(columns.get(i), readers[i].declaration(), true);
      } catch (SQLException | RuntimeException inexact) {
        if (inexact instanceof SQLException failure && flavor.database.isTransient(failure)) {
          throw failure;
        }
        throw advice.ofValue(columns.get(i), readers[i].declaration(), false);
      }
    }
    return new Row(cells);
  }
}
