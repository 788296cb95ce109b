package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.Literal;
import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.type.MirrorCellText;
import io.rowtide.sink.type.SqlType;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a field's cells are handed to a driver. A server would round or cut a value without a word,
 * so the encoder refuses each one that the mirror's column does not hold exactly.
 *
 * @param type its type in the staging table
 * @param jdbcType the same as one of {@link Types}, for a bulk path that must be told
 * @param encoder turns a cell that is not NULL into what the driver takes
 */
public record StagedColumn(
    LoadField field, String type, int jdbcType, UnaryOperator<Object> encoder) {
  /** One that is staged in the mirror's own type, and bound as an object. */
  public StagedColumn(LoadField field, UnaryOperator<Object> encoder) {
    this(field, field.stagedAs(), Types.OTHER, encoder);
  }

  /**
   * For any driver: numbers and bytes go as they are, and all else as text for the server to read.
   */
  public static StagedColumn plain(LoadField field) {
    ColumnType type = field.type();
    SqlType column = SqlType.parse(field.stagedAs().toLowerCase(Locale.ROOT));
    UnaryOperator<Object> text = cell -> MirrorCellText.unicode(cell, type);
    if (column.isText()) {
      return new StagedColumn(field, text);
    }
    UnaryOperator<Object> values =
        switch (type.kind()) {
          case BOOLEAN, INT16, INT32, INT64, FLOAT32, FLOAT64, BYTES -> cell -> cell;
          case DECIMAL, VARIABLE_DECIMAL -> column.limited() ? column.digits()::exact : text;
          default -> text;
        };
    return new StagedColumn(field, refusingLiterals(type, values));
  }

  /** The encoder of a type for whose literals the engine has no words. */
  public static UnaryOperator<Object> refusingLiterals(
      ColumnType type, UnaryOperator<Object> values) {
    return cell -> {
      if (cell instanceof Literal) {
        throw UnsupportedValueException.literal(type);
      }
      return values.apply(cell);
    };
  }

  /**
   * An encoder that keeps its last result, since all rows of a batch have one {@code _synced_at}.
   */
  public static UnaryOperator<Object> remembering(UnaryOperator<Object> encoder) {
    Object[] last = {new Object(), new Object()};
    return cell -> {
      if (!cell.equals(last[0])) {
        last[1] = encoder.apply(cell);
        last[0] = cell;
      }
      return last[1];
    };
  }

  /** A float of either width, or a literal such as NaN. */
  public static double doubleOf(Object cell) {
    return cell instanceof Literal literal
        ? Double.parseDouble(literal.text())
        : ((Number) cell).doubleValue();
  }

  public static @Nullable Object[] values(List<StagedColumn> columns, Rows rows, int row) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns.get(i).value(rows, row);
    }
    return values;
  }

  /** A row's cell, encoded. A refusal names the column. */
  public @Nullable Object value(Rows rows, int row) {
    Object cell = rows.cell(row, field.cell());
    try {
      return cell == null ? null : encoder.apply(cell);
    } catch (BadValueException fault) {
      throw fault.in(field.name());
    }
  }
}
