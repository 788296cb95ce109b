package io.rowtide.source.engine.generic;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.jdbc.generic.OpenDatabase;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows, each result on a connection that it has to itself. */
final class GenericTable implements ReadableTable {
  /** What a search for the highest cursor found, while the file was in some state. */
  private record Highest(String stamp, Select select, Optional<Row> row) {}

  private static final int FETCH_ROWS = 1000;

  final GenericTableSql sql;
  final GenericSessions sessions;
  private final GenericCatalog catalog;
  private final GenericDatabase database;
  private @Nullable Highest highest;

  GenericTable(GenericTableSql sql, GenericSessions sessions, GenericCatalog catalog) {
    this.sql = sql;
    this.sessions = sessions;
    this.catalog = catalog;
    database = sql.flavor.database;
  }

  @Override
  public Shape shape() {
    return sql.shape;
  }

  @Override
  public boolean suitsPages(List<Integer> order) {
    return canResume(order) && sql.hasCheapPages(order);
  }

  private boolean canResume(List<Integer> order) {
    return catalog.isOrderTrusted(shape().table()) && sql.canResume(order);
  }

  /** Every poll begins with this, and an idle one then leaves a file unopened. */
  @Override
  public Optional<Row> first(Select select) throws SQLException, TableUnavailable {
    Optional<String> stamp =
        select.descending() && sql.isStored() ? database.changeStamp() : Optional.empty();
    if (highest != null
        && stamp.equals(Optional.of(highest.stamp))
        && select.equals(highest.select)) {
      return highest.row;
    }
    Optional<Row> row = ReadableTable.super.first(select);
    stamp.ifPresent(state -> highest = new Highest(state, select, row));
    return row;
  }

  @Override
  public RowStream open(Select select) throws SQLException, TableUnavailable {
    OpenDatabase open;
    try {
      open = sessions.take();
    } catch (SQLException failure) {
      if (sessions.isBusyFile(failure)) {
        throw TableUnavailable.busy();
      }
      throw failure;
    }
    try {
      return query(open, select);
    } catch (SQLException failure) {
      sessions.end(open);
      throw explain(open, failure, true);
    } catch (TableUnavailable | RuntimeException failure) {
      sessions.end(open);
      throw failure;
    }
  }

  private RowStream query(OpenDatabase open, Select select) throws SQLException, TableUnavailable {
    Connection connection = open.connection();
    if (!sql.flavor.columns(connection, sql.described.relation()).equals(sql.described.columns())) {
      catalog.outdate();
      throw TableUnavailable.changed();
    }
    boolean resumes = canResume(select.order());
    RowQuery asked = sql.query(select, resumes);
    RowQuery query = select.limit() == Select.ALL ? sql.flavor.whole(connection, asked) : asked;
    open.check().run();
    PreparedStatement statement = query.prepare(connection, query.sql());
    try {
      statement.setFetchSize(FETCH_ROWS);
      // A copy no longer depends on the file.
      OpenDatabase reading = query.equals(asked) ? open : OpenDatabase.isolated(connection);
      return new CheckedRows(this, reading, select, resumes, query, statement);
    } catch (SQLException failure) {
      statement.close();
      throw failure;
    }
  }

  /**
   * Returns a failure that passes. Any other is thrown as the table's own.
   *
   * @param mayRetry whether the read can be begun again with no row coming twice
   */
  SQLException explain(OpenDatabase open, SQLException failure, boolean mayRetry)
      throws TableUnavailable {
    SQLException cause = failure;
    try {
      open.check().run();
    } catch (SQLException written) {
      cause = written;
    }
    if (mayRetry && (sessions.isBusyFile(cause) || database.isLockTimeout(cause))) {
      throw TableUnavailable.busy();
    } else if (database.isTransient(cause)) {
      return cause;
    } else if (mayRetry && catalog.hasChanged(sql.described)) {
      throw TableUnavailable.changed();
    }
    throw TableFaultException.of(shape().table(), database, cause);
  }

  /** From now on no read goes on from a position, so the next try is sound. */
  TableFaultException outOfOrder() {
    catalog.distrustOrder(shape().table());
    return TableFaultException.of(
        shape().table(),
        "the database gave its rows out of order, so a page may have passed some over. It will be read again, by one statement.");
  }
}
