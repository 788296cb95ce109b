package io.rowtide.source.engine;

import io.rowtide.core.change.Row;
import io.rowtide.source.read.RowStream;
import java.nio.charset.CharacterCodingException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link JdbcTableSql}'s statement. */
final class JdbcRowStream implements RowStream {
  private final JdbcTableSql sql;
  private final List<ColumnReader> columns;
  private final List<Integer> order;
  private final PreparedStatement statement;
  private final ResultSet result;
  private @Nullable Row last;

  JdbcRowStream(
      JdbcTableSql sql,
      List<ColumnReader> columns,
      List<Integer> order,
      PreparedStatement statement)
      throws SQLException {
    this.sql = sql;
    this.columns = columns;
    this.order = order;
    this.statement = statement;
    result = statement.executeQuery();
  }

  @Override
  public @Nullable Row next() throws SQLException {
    if (!result.next()) {
      return null;
    }
    @Nullable Object[] cells = new Object[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      try {
        cells[i] = columns.get(i).cell().read(result, i + 1);
      } catch (CharacterCodingException | ConnectException invalid) {
        throw sql.invalidText(sql.shape().columns().get(i).name(), invalid);
      }
    }
    last = new Row(cells);
    return last;
  }

  /** The expressions for a position are selected after the row's own columns. */
  @Override
  public List<String> position() throws SQLException {
    Row row = Objects.requireNonNull(last);
    List<String> texts = new ArrayList<>();
    int index = columns.size();
    for (int column : order) {
      texts.add(
          sql.positionExpression(column).isPresent()
              ? result.getString(++index)
              : sql.positionText(column, Objects.requireNonNull(row.cell(column))));
    }
    return texts;
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
