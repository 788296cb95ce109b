package io.rowtide.source.engine;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows on any engine, each result on a connection that it has to itself. */
record TableReader(SourceSessions sessions, TableSql sql, Select.Filter filter)
    implements ReadableTable {
  @Override
  public Shape shape() {
    return sql.shape();
  }

  @Override
  public RowStream open(Select unfiltered) throws SQLException, TableUnavailable {
    Select select = unfiltered.where(filter);
    Connection reader = begin(select);
    try {
      RowStream rows = sql.query(reader, select);
      if (sql.isUnchangedDuringQuery()) {
        return new OpenResult(reader, rows, select.isResumable());
      }
      sessions.end(reader);
      throw TableUnavailable.changed();
    } catch (SQLException failure) {
      sessions.end(reader);
      if (sessions.database().isLockTimeout(failure)) {
        throw TableUnavailable.busy();
      } else if (sql.isCausedByChange(failure)) {
        throw TableUnavailable.changed();
      }
      throw asOutage(failure);
    }
  }

  /** Returns a failure that passes. Any other is the table's own, and is thrown as that. */
  private SQLException asOutage(SQLException failure) {
    if (!sessions.database().isTransient(failure)) {
      throw TableFaultException.of(shape().table(), sessions.database(), failure);
    }
    return failure;
  }

  /** A connection whose transaction has begun, and has found the table as it was described. */
  private Connection begin(Select select) throws SQLException, TableUnavailable {
    Connection reader = sessions.takeReader();
    boolean changed = false;
    try {
      if (sql.begin(reader, select)) {
        changed = !sql.isUnchangedBeforeQuery(reader);
        if (!changed) {
          return reader;
        }
      }
    } catch (SQLException failure) {
      changed = sessions.database().isMissing(failure);
      if (!changed && !sessions.database().isLockTimeout(failure)) {
        sessions.end(reader);
        throw asOutage(failure);
      }
    }
    sessions.returnReader(reader);
    throw changed ? TableUnavailable.changed() : TableUnavailable.busy();
  }

  private final class OpenResult implements RowStream {
    private final Connection reader;
    private final RowStream rows;
    private final boolean resumable;
    private boolean ended;

    OpenResult(Connection reader, RowStream rows, boolean resumable) {
      this.reader = reader;
      this.rows = rows;
      this.resumable = resumable;
    }

    @Override
    public @Nullable Row next() throws SQLException, TableUnavailable {
      try {
        Row row = rows.next();
        ended = row == null;
        return row;
      } catch (SQLException failure) {
        if (resumable && sessions.database().isLockTimeout(failure)) {
          throw TableUnavailable.busy();
        }
        throw asOutage(failure);
      }
    }

    @Override
    public List<String> position() throws SQLException {
      return rows.position();
    }

    /** Closing a result reads all its rows, so before the end the connection goes instead. */
    @Override
    public void close() throws SQLException {
      if (ended) {
        rows.close();
        sessions.returnReader(reader);
      } else {
        sessions.end(reader);
      }
    }
  }
}
