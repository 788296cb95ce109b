package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.types.SqlServerKeyText;
import io.rowtide.source.engine.sqlserver.types.SqlServerQueryValues;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.nio.charset.CharacterCodingException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads rows, each result in one statement. */
public final class RowReader {
  /** A read of all rows cannot be taken up again, so it waits longer at a locked one. */
  private static final String PATIENT = "SET LOCK_TIMEOUT 60000; ";

  private final Sessions sessions;

  public RowReader(Sessions sessions) {
    this.sessions = sessions;
  }

  public ReadableTable of(Described table) {
    List<SqlServerQueryValues> values =
        table.columns().stream()
            .map(
                column ->
                    SqlServerQueryValues.of(
                        "t." + sessions.database().quote(column.name()), column.type()))
            .toList();
    return new ReadableTable() {
      @Override
      public Shape shape() {
        return table.shape();
      }

      @Override
      public RowStream open(Select select) throws SQLException, TableUnavailable {
        return read(table, values, select);
      }
    };
  }

  /** A running statement keeps its table's definition, so that is checked once it has begun. */
  private RowStream read(Described table, List<SqlServerQueryValues> values, Select select)
      throws SQLException, TableUnavailable {
    Connection reader = sessions.takeReader();
    try {
      Result result = new Result(reader, table, values, select);
      if (table.check().isStillSo()) {
        return result;
      }
      sessions.end(reader);
      throw TableUnavailable.changed();
    } catch (SQLException failure) {
      sessions.end(reader);
      if (SqlServerCatalogReader.isLocked(failure)) {
        throw TableUnavailable.busy();
      } else if (!sessions.database().isTransient(failure) && !table.check().isStillSo()) {
        throw TableUnavailable.changed();
      }
      throw failure;
    }
  }

  private final class Result implements RowStream {
    private final Connection reader;
    private final Shape shape;
    private final List<SqlServerQueryValues> values;
    private final List<Integer> order;
    private final boolean whole;
    private final PreparedStatement statement;
    private final ResultSet result;
    private @Nullable Row last;
    private boolean ended;

    Result(Connection reader, Described table, List<SqlServerQueryValues> values, Select select)
        throws SQLException {
      this.reader = reader;
      this.values = values;
      shape = table.shape();
      order = select.order();
      whole = select.limit() == Select.ALL && select.keys().isEmpty();
      SelectText text = new SelectText(sessions.database(), table, select, values);
      statement = reader.prepareStatement((whole ? PATIENT : Sessions.WAITING + " ") + text.sql());
      Sql.bind(statement, text.values());
      result = statement.executeQuery();
    }

    @Override
    public @Nullable Row next() throws SQLException, TableUnavailable {
      try {
        ended = !result.next();
      } catch (SQLException failure) {
        if (!whole && SqlServerCatalogReader.isLocked(failure)) {
          throw TableUnavailable.busy();
        }
        throw failure;
      }
      if (ended) {
        return null;
      }
      @Nullable Object[] cells = new Object[values.size()];
      for (int i = 0; i < cells.length; i++) {
        try {
          cells[i] = values.get(i).reader().read(result, i + 1);
        } catch (CharacterCodingException broken) {
          throw new SqlServerInvalidText(shape.table(), shape.columns().get(i).name());
        }
      }
      last = new Row(cells);
      return last;
    }

    @Override
    public List<String> place() {
      Row row = Objects.requireNonNull(last);
      return order.stream()
          .map(
              column ->
                  SqlServerKeyText.text(
                      Objects.requireNonNull(row.cell(column)),
                      shape.columns().get(column).type().kind()))
          .toList();
    }

    /** Closing a statement reads all its rows, so before the end the connection goes instead. */
    @Override
    public void close() throws SQLException {
      if (ended) {
        statement.close();
        sessions.returnReader(reader);
      } else {
        sessions.end(reader);
      }
    }
  }
}
