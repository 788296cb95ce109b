package io.rowtide.smt.event;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column as it leaves a transform.
 *
 * @param from the column whose place it takes; null for a new one
 * @param formula null if it has the cells of {@code from}
 * @param maskLabel how the transform masks it, as the record's mask header has it; null if it does
 *     not
 */
public record OutputColumn(
    String name,
    ColumnType type,
    @Nullable InputColumn from,
    @Nullable Formula formula,
    @Nullable String maskLabel) {

  /** Works a cell out. For a key column it may read no other, and must keep keys distinct. */
  public interface Formula {
    @Nullable Object of(Row row);

    /** The columns that it reads, if they are not just the one whose place it takes. */
    default List<InputColumn> inputs() {
      return List.of();
    }
  }

  public static OutputColumn same(InputColumn column) {
    return renamed(column, column.name());
  }

  public static OutputColumn renamed(InputColumn column, String name) {
    return new OutputColumn(name, column.type(), column, null, null);
  }

  public static OutputColumn nulled(InputColumn column) {
    return new OutputColumn(column.name(), column.type(), column, row -> null, null);
  }

  /** Maps each value and literal. NULL stays NULL, and an unchanged cell unchanged. */
  public static OutputColumn mapped(
      InputColumn column, ColumnType type, UnaryOperator<Object> mapping) {
    Formula formula =
        row -> {
          Object cell = row.cell(column.index());
          return cell == null || cell == Unchanged.CELL ? cell : mapping.apply(cell);
        };
    return new OutputColumn(column.name(), type, column, formula, null);
  }

  public OutputColumn labelled(String label) {
    return new OutputColumn(name, type, from, formula, label);
  }

  @Nullable Object cell(Row row) {
    return formula != null ? formula.of(row) : row.cell(Objects.requireNonNull(from).index());
  }

  boolean inKey() {
    return from != null && from.inKey();
  }

  /** Whether it has the very cells of the column of that name. */
  boolean copies(String column) {
    return formula == null && from != null && from.name().equals(column);
  }
}
