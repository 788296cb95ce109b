package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.sqlserver.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.SqlServerColumn;
import io.rowtide.source.engine.sqlserver.SqlServerTableSql;
import io.rowtide.source.engine.sqlserver.types.SqlServerDeclaredType;
import io.rowtide.source.engine.sqlserver.types.SqlServerKeyText;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An instance's change rows. They are read from the table itself, since the functions over it leave
 * out the command's id, without which a transaction's rows are out of order.
 */
final class SqlServerChangeTable {
  static final int DELETE = 1;
  static final int INSERT = 2;
  static final int BEFORE = 3;
  static final int AFTER = 4;

  /** In the order of the clustered index. */
  private static final List<SqlServerColumn> ORDER =
      List.of(
          own("__$start_lsn", SqlServerDeclaredType.binary(10)),
          own("__$command_id", SqlServerDeclaredType.plain("int")),
          own("__$seqval", SqlServerDeclaredType.binary(10)),
          own("__$operation", SqlServerDeclaredType.plain("int")));

  private final SqlServerTrackedTable table;
  private final SqlServerCaptureInstance instance;

  /** The source's columns that the instance has, in the types that they have here. */
  private final List<SqlServerColumn> captured;

  private final List<SqlServerColumn> selected = new ArrayList<>(ORDER);

  /** For a captured column, the selected one that says whether an update changed it. */
  private final Map<Integer, Integer> changedAt = new HashMap<>();

  /** For each captured column, whether the source has it NOT NULL. */
  private final List<Boolean> required;

  private final String from;
  private final Shape shape;
  private final Shape rowShape;

  SqlServerChangeTable(
      Database database, SqlServerTrackedTable table, SqlServerCaptureInstance instance) {

    this.table = table;
    this.instance = instance;
    List<SqlServerColumn> sources = table.table().columns().stream().filter(instance::has).toList();
    captured = sources.stream().map(source -> instance.of(source).column()).toList();
    required = sources.stream().map(source -> !source.nullable()).toList();
    selected.addAll(captured);
    StringBuilder bits = new StringBuilder();
    for (int i = 0; i < captured.size(); i++) {
      if (captured.get(i).type().isLarge()) {
        changedAt.put(i, selected.size());
        selected.add(own("__$changed_" + i, SqlServerDeclaredType.plain("bit")));
        bits.append(
            ", sys.fn_cdc_is_bit_set(%s, c.[__$update_mask]) AS [__$changed_%s]"
                .formatted(instance.of(sources.get(i)).ordinal(), i));
      }
    }
    String name = database.quote(instance.changeTable());
    from = bits.isEmpty() ? name : "(SELECT c.*%s FROM %s c)".formatted(bits, name);
    Shape found = SqlServerColumn.shape(table.shape().table(), captured, table.shape().keyNames());
    shape = found.equals(table.shape()) ? table.shape() : found;
    rowShape =
        SqlServerColumn.shape(
            instance.changeTable(), selected, ORDER.stream().map(SqlServerColumn::name).toList());
  }

  private static SqlServerColumn own(String name, SqlServerDeclaredType type) {
    return new SqlServerColumn(0, name, type, false, false, false, false, false, false);
  }

  /** Of its changes. */
  Shape shape() {
    return shape;
  }

  /** A column that the source has dropped reads as NULL here, so both definitions must stand. */
  ReadableTable between(SqlServerLsn after, SqlServerLsn upTo, SourceSessions sessions) {
    TableSql.Check check =
        control ->
            table.table().entry().isUnaltered(control)
                && SqlServerCatalogReader.isUnaltered(
                    control, instance.objectId(), instance.modified());
    return sessions.rows(
        new SqlServerTableSql(sessions, rowShape, selected, List.of(), from, check),
        new Select.Filter(
            "t.[__$start_lsn] > CAST(? AS binary(10)) AND t.[__$start_lsn] <= CAST(? AS binary(10))",
            List.of(after.bytes(), upTo.bytes())));
  }

  static SqlServerLsn commit(Row row) {
    return SqlServerLsn.of((byte[]) row.cell(0));
  }

  static int operation(Row row) {
    return (Integer) Objects.requireNonNull(row.cell(3));
  }

  /** Whether these are the two rows of one update. */
  static boolean arePair(Row before, Row after) {
    return operation(after) == AFTER
        && IntStream.range(0, 3).allMatch(i -> Objects.deepEquals(before.cell(i), after.cell(i)));
  }

  /** The text from which a read goes on after this row. */
  List<String> key(Row row) {
    return rowShape.key().stream()
        .map(
            i ->
                SqlServerKeyText.text(
                    Objects.requireNonNull(row.cell(i)), rowShape.columns().get(i).type().kind()))
        .toList();
  }

  /** The source's row. */
  Row image(Row row) {
    return new Row(cells(row));
  }

  /**
   * An update's old row. A large value that did not change is only in the new row, and a text,
   * ntext or image that did is lost; then there is no old row to give.
   */
  @Nullable Row oldImage(Row before, Row after) {
    @Nullable Object[] cells = cells(before);
    for (Map.Entry<Integer, Integer> large : changedAt.entrySet()) {
      if (!Boolean.TRUE.equals(before.cell(large.getValue()))) {
        cells[large.getKey()] = after.cell(ORDER.size() + large.getKey());
      } else if (captured.get(large.getKey()).type().isLegacyLarge()) {
        return null;
      }
    }
    return new Row(cells);
  }

  /**
   * An update's new row. Rows that are older than a NOT NULL column hold its default only in the
   * catalog, and are captured with NULL.
   */
  Row newImage(Row before, Row after) {
    @Nullable Object[] cells = cells(after);
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] == null && required.get(i) && before.cell(ORDER.size() + i) == null) {
        cells[i] = Unchanged.CELL;
      }
    }
    return new Row(cells);
  }

  private @Nullable Object[] cells(Row row) {
    @Nullable Object[] cells = new Object[captured.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = row.cell(ORDER.size() + i);
    }
    return cells;
  }
}
