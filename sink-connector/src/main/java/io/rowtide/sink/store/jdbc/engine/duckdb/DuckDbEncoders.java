package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.StagedColumn;
import io.rowtide.sink.type.ExactTimes;
import java.sql.Types;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * How fields go through the appender. The common kinds go as they are stored, and the others as
 * text, to be cast to the mirror's type.
 */
final class DuckDbEncoders {
  private DuckDbEncoders() {}

  static StagedColumn of(LoadField field) {
    ColumnType type = field.type();
    String column = field.stagedAs();
    if (column.equals(DuckDbTypeRules.TEXT)) {
      return text(field);
    }
    UnaryOperator<Object> asStored = StagedColumn.refusingLiterals(type, cell -> cell);
    return switch (type.kind()) {
      case BOOLEAN -> new StagedColumn(field, "BOOLEAN", Types.BOOLEAN, asStored);
      case INT16, INT32, INT64 -> new StagedColumn(field, "BIGINT", Types.BIGINT, asStored);
      case FLOAT32, FLOAT64 ->
          new StagedColumn(field, "DOUBLE", Types.DOUBLE, DuckDbCellText::floating);
      case BYTES -> new StagedColumn(field, "BLOB", Types.BLOB, asStored);
      case DATE -> new StagedColumn(field, column, Types.DATE, cell -> days(cell, type));
      case TIMESTAMP, ZONED_TIMESTAMP ->
          new StagedColumn(
              field, column, Types.TIMESTAMP, StagedColumn.remembering(cell -> micros(cell, type)));
      case ARRAY -> list(field);
      default -> text(field);
    };
  }

  private static StagedColumn text(LoadField field) {
    Function<Object, String> text = DuckDbCellText.of(field.type(), field.stagedAs());
    return new StagedColumn(field, DuckDbTypeRules.TEXT, Types.VARCHAR, text::apply);
  }

  private static StagedColumn list(LoadField field) {
    Function<Object, String> text =
        DuckDbCellText.of(field.type().requireElement(), DuckDbTypeRules.element(field.stagedAs()));
    UnaryOperator<Object> texts =
        cell ->
            ((List<?>) cell).stream().map(item -> item == null ? null : text.apply(item)).toList();
    return new StagedColumn(
        field,
        DuckDbTypeRules.TEXT + "[]",
        Types.ARRAY,
        StagedColumn.refusingLiterals(field.type(), texts));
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
    return DuckDbCellText.finite(
        cell instanceof String iso ? ExactTimes.instant(iso) : (Long) cell);
  }

  /** Its sign. */
  private static int infinity(Literal literal, ColumnType type) {
    return switch (literal.text()) {
      case "infinity" -> 1;
      case "-infinity" -> -1;
      default -> throw UnsupportedValueException.literal(type);
    };
  }
}
