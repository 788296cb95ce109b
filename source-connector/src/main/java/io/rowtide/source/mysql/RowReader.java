package io.rowtide.source.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.source.mysql.binlog.Unreadable;
import io.rowtide.source.mysql.catalog.Catalogs;
import io.rowtide.source.mysql.catalog.MySqlColumn;
import io.rowtide.source.mysql.catalog.MySqlTable;
import io.rowtide.source.mysql.types.QueryValues;
import io.rowtide.source.snapshot.Page;
import io.rowtide.source.snapshot.PageBuilder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows by key, in a snapshot that sees all that the log has delivered. */
final class RowReader {
  private static final int ATTEMPTS = 100;
  private static final long PAUSE_MS = 2;

  private final Sessions sessions;
  private final MySqlDatabase database;
  private final Flavor flavor;
  private final Transactions log;
  private @Nullable Connection connection;

  RowReader(Sessions sessions, Flavor flavor, Transactions log) {
    this.sessions = sessions;
    this.flavor = flavor;
    this.log = log;
    database = sessions.database();
  }

  /** Waits until queries see all that the log has delivered. */
  void awaitVisible() throws SQLException, InterruptedException {
    while (!begin()) {
      Thread.sleep(PAUSE_MS);
    }
    Sql.execute(connection(), "ROLLBACK");
  }

  /** A commit is in the log before queries see it, for as long as it waits for a replica. */
  private boolean begin() throws SQLException, InterruptedException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (flavor.beginRead(connection(), log.place(), log.unfinished())) {
        return true;
      }
      Sql.execute(connection(), "ROLLBACK");
      Thread.sleep(PAUSE_MS);
    }
    return false;
  }

  Page after(MySqlTable table, List<String> key, int rows, long bytes)
      throws SQLException, InterruptedException {
    if (!begin()) {
      return Page.BUSY;
    }
    Page page;
    try {
      // This takes the metadata lock, which keeps the columns as we then find them.
      Sql.execute(
          connection(),
          "SELECT 1 FROM %s LIMIT 0".formatted(database.quote(table.shape().table())));
      page = table.hasSameColumns(connection()) ? select(table, key, rows, bytes) : Page.CHANGED;
    } catch (SQLException failure) {
      if (!Catalogs.isLocked(failure) && !Catalogs.isChanged(failure)) {
        throw failure;
      }
      page = Catalogs.isLocked(failure) ? Page.BUSY : Page.CHANGED;
    }
    if (connection != null) {
      Sql.execute(connection, "ROLLBACK");
    }
    return page;
  }

  private Page select(MySqlTable table, List<String> key, int limit, long bytes)
      throws SQLException {
    Shape shape = table.shape();
    KeyBounds bounds = new KeyBounds(database, table);
    List<QueryValues> values = new ArrayList<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      MySqlColumn column = table.columns().get(i);
      values.add(
          QueryValues.of(
              database.quote(column.name()), column.type(), shape.columns().get(i).type().kind()));
    }
    List<String> extras = bounds.extraColumns();
    List<Object> bound = new ArrayList<>();
    String sql =
        "SELECT %s FROM %s%s ORDER BY %s LIMIT %s"
            .formatted(
                Stream.concat(values.stream().map(QueryValues::expression), extras.stream())
                    .collect(joining(", ")),
                database.quote(shape.table()),
                key.isEmpty() ? "" : " WHERE " + bounds.after(key, bound),
                bounds.order(),
                limit + 1);
    // Closing a statement reads all its rows, so on any early exit the connection is ended instead.
    PreparedStatement statement = connection().prepareStatement(sql);
    Sql.bind(statement, bound.toArray());
    database.stream(statement);
    ResultSet result = statement.executeQuery();
    PageBuilder page = new PageBuilder(shape, limit, bytes);
    List<String> lastExtras = new ArrayList<>();
    while (result.next() && page.add(row(result, shape, values))) {
      lastExtras.clear();
      for (int i = 1; i <= extras.size(); i++) {
        lastExtras.add(result.getString(values.size() + i));
      }
    }
    if (page.isCutShort()) {
      sessions.end(connection());
      connection = null;
    } else {
      statement.close();
    }
    return page.build(last -> bounds.text(last, lastExtras));
  }

  private static Row row(ResultSet result, Shape shape, List<QueryValues> values)
      throws SQLException {
    @Nullable Object[] cells = new Object[values.size()];
    for (int i = 0; i < cells.length; i++) {
      try {
        cells[i] = values.get(i).reader().read(result, i + 1);
      } catch (Unreadable unreadable) {
        throw new ConnectException(
            "Cannot read column %s of %s: %s; then restart the task."
                .formatted(shape.columns().get(i).name(), shape.table(), unreadable.getMessage()));
      }
    }
    return new Row(cells);
  }

  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = sessions.reader();
    }
    return connection;
  }
}
