package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.SourceType;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogColumn;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import io.rowtide.source.engine.mysql.binlog.BinlogTableMap;
import io.rowtide.source.engine.mysql.types.MySqlBinlogValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A captured table under the columns of one table map, which may be older than the catalog's. */
final class MySqlRowDecoder {
  /** MariaDB logs the hidden column behind a unique index on long values. */
  private static final Pattern HIDDEN = Pattern.compile("DB_ROW_HASH_\\d+");

  private final Shape shape;
  private final List<BinlogColumn> logged;
  private final MySqlBinlogValues.Decoder[] decoders;

  /** For each logged column, its cell in a row, or -1. */
  private final int[] cells;

  static MySqlRowDecoder of(MySqlTable table, BinlogTableMap map, MySqlBinlogValues values)
      throws SQLException {
    // Where some are excluded, a column that the catalog lacks may be one of them under its old
    // name.
    Predicate<String> wanted =
        name ->
            !table.typeOf(name).isEmpty()
                || (table.excluded().isEmpty() && !HIDDEN.matcher(name).matches());
    return new MySqlRowDecoder(table.shape(), table::typeOf, wanted, map, values);
  }

  /** Some columns of a table that need not be captured. */
  static MySqlRowDecoder of(Predicate<String> wanted, BinlogTableMap map, MySqlBinlogValues values)
      throws SQLException {
    return new MySqlRowDecoder(
        new Shape(map.table(), List.of(), List.of()), name -> "", wanted, map, values);
  }

  private MySqlRowDecoder(
      Shape catalog,
      UnaryOperator<String> catalogType,
      Predicate<String> wanted,
      BinlogTableMap map,
      MySqlBinlogValues values)
      throws SQLException {
    logged = map.columns(values.engine().equals(MySqlDatabase.MARIADB));
    decoders = new MySqlBinlogValues.Decoder[logged.size()];
    cells = new int[logged.size()];
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      String name = logged.get(i).name();
      MySqlBinlogValues.Codec codec = values.of(logged.get(i), catalogType.apply(name));
      decoders[i] = codec.decoder();
      cells[i] = wanted.test(name) ? columns.size() : -1;
      if (cells[i] >= 0) {
        columns.add(withWidth(new Column(name, codec.type()), catalog));
      }
    }
    List<String> key = catalog.keyNames();
    if (!columns.stream().map(Column::name).toList().containsAll(key)) {
      throw new BinlogReadFailure("it was logged before the table had its key " + key);
    }
    Shape logShape = Shape.keyedBy(catalog.table(), columns, key);
    shape = logShape.equals(catalog) ? catalog : logShape;
  }

  /** The log has no display widths, so only the catalog tells a tinyint(1). */
  private static Column withWidth(Column logged, Shape catalog) {
    ColumnType flag = logged.type().detailed(SourceType.TINYINT_1);
    boolean isFlag =
        catalog.columns().stream()
            .anyMatch(column -> column.name().equals(logged.name()) && column.type().equals(flag));
    return isFlag ? new Column(logged.name(), flag) : logged;
  }

  Shape shape() {
    return shape;
  }

  /** Reads one image. A column that it leaves out is unchanged. */
  Row read(BinlogBuffer in, BitSet present) throws SQLException {
    if (present.length() > cells.length) {
      throw new BinlogReadFailure(
          "a row has more columns than its table, so the binlog may be damaged");
    }
    int nulls = in.skip((present.cardinality() + 7) / 8);
    @Nullable Object[] row = new Object[shape.columns().size()];
    for (int column = 0, bit = 0; column < cells.length; column++) {
      Object cell = Unchanged.CELL;
      if (present.get(column)) {
        boolean isNull = (in.array()[nulls + bit / 8] & (1 << (bit % 8))) != 0;
        cell = isNull ? null : value(column, in);
        bit++;
      }
      if (cells[column] >= 0) {
        row[cells[column]] = cell;
      }
    }
    return new Row(row);
  }

  private Object value(int column, BinlogBuffer in) throws SQLException {
    try {
      return decoders[column].read(in);
    } catch (BinlogReadFailure unreadable) {
      throw new BinlogReadFailure(
          "in column %s, %s".formatted(logged.get(column).name(), unreadable.getMessage()));
    } catch (IndexOutOfBoundsException | ArithmeticException | IllegalArgumentException damaged) {
      throw new BinlogReadFailure(
          "the bytes of column %s do not fit its type, so the binlog may be damaged"
              .formatted(logged.get(column).name()));
    }
  }
}
