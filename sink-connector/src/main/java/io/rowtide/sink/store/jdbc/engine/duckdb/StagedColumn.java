package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.fault.Unfit;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.type.Times;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * How a field goes through the appender. The common kinds go as they are stored, and the others as
 * text, to be cast to the mirror's type.
 *
 * @param type its type in the staging table
 */
record StagedColumn(String type, Writer writer) {
  /** Appends a cell that is not NULL. */
  interface Writer {
    void write(Object cell, DuckDBAppender out) throws SQLException;
  }

  static StagedColumn of(Field field) {
    ColumnType type = field.type();
    String column = field.stagedAs();
    if (column.equals(DuckDbTypes.TEXT)) {
      return text(type, column);
    }
    return switch (type.kind()) {
      case BOOLEAN -> stored("BOOLEAN", type, (cell, out) -> out.append((Boolean) cell));
      case INT16, INT32, INT64 ->
          stored("BIGINT", type, (cell, out) -> out.append(((Number) cell).longValue()));
      case FLOAT32, FLOAT64 ->
          new StagedColumn("DOUBLE", (cell, out) -> out.append(CellText.floating(cell)));
      case BYTES -> stored("BLOB", type, (cell, out) -> out.append((byte[]) cell));
      case DATE -> new StagedColumn(column, (cell, out) -> out.appendEpochDays(days(cell, type)));
      case TIMESTAMP, ZONED_TIMESTAMP ->
          new StagedColumn(column, (cell, out) -> out.appendEpochMicros(micros(cell, type)));
      case ARRAY -> list(type, column);
      default -> text(type, column);
    };
  }

  private static StagedColumn stored(String staged, ColumnType type, Writer values) {
    return new StagedColumn(
        staged,
        (cell, out) -> {
          if (cell instanceof Literal) {
            throw Unfit.literal(type);
          }
          values.write(cell, out);
        });
  }

  private static StagedColumn text(ColumnType type, String column) {
    Function<Object, String> text = CellText.of(type, column);
    return new StagedColumn(DuckDbTypes.TEXT, (cell, out) -> out.append(text.apply(cell)));
  }

  private static StagedColumn list(ColumnType type, String column) {
    Function<Object, String> text = CellText.of(type.requireElement(), DuckDbTypes.element(column));
    return stored(
        DuckDbTypes.TEXT + "[]",
        type,
        (cell, out) -> {
          List<@Nullable String> texts = new ArrayList<>();
          for (Object element : (List<?>) cell) {
            texts.add(element == null ? null : text.apply(element));
          }
          out.append(texts);
        });
  }

  private static int days(Object cell, ColumnType type) {
    return cell instanceof Literal literal
        ? infinity(literal, type) * Integer.MAX_VALUE
        : (Integer) cell;
  }

  private static long micros(Object cell, ColumnType type) {
    if (cell instanceof Literal literal) {
      return infinity(literal, type) * Long.MAX_VALUE;
    }
    return CellText.finite(cell instanceof String iso ? Times.instant(iso) : (Long) cell);
  }

  /** Its sign. */
  private static int infinity(Literal literal, ColumnType type) {
    return switch (literal.text()) {
      case "infinity" -> 1;
      case "-infinity" -> -1;
      default -> throw Unfit.literal(type);
    };
  }
}
