package io.rowtide.source.capture.client;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source's open connections, which any thread can end, even in the middle of a call. */
public abstract class SourceConnections implements AutoCloseable {
  /** Opens a source. */
  public interface Opening<S> {
    S open() throws SQLException;
  }

  /** A view, or a filter that few rows match, can take long over its first row. */
  protected static final Duration READER_PATIENCE = Duration.ofMinutes(10);

  private static final Logger log = LoggerFactory.getLogger(SourceConnections.class);

  private final Database database;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final Waits waits = new Waits(new SessionSearcher(this));
  private volatile boolean closed;
  private @Nullable Connection idleReader;

  protected SourceConnections(Database database) {
    this.database = database;
  }

  public Database database() {
    return database;
  }

  public final Waits waits() {
    return waits;
  }

  /** Any thread may open one. */
  protected abstract Connection newReader() throws SQLException;

  /** As {@link SourceClient#estimateRows}. */
  protected abstract long estimateRows(TableId table) throws SQLException;

  /** The sessions that a wait is for, as a reader's connection sees them. */
  protected abstract BlockerSearch blockers(Connection reader, Wait wait) throws SQLException;

  /** As {@link SourceClient#whyInvisible}. */
  protected abstract Optional<Fault> whyInvisible(TableId table) throws SQLException;

  /** A connection for rows, which is the caller's alone until it is returned or ended. */
  public final Connection takeReader() throws SQLException {
    Connection idle = idleReader;
    idleReader = null;
    return idle != null ? idle : newReader();
  }

  /** Ends its transaction, so that it holds no lock and no old snapshot. */
  public final void returnReader(Connection reader) throws SQLException {
    if (idleReader == null) {
      rollBack(reader);
      idleReader = reader;
    } else {
      open.remove(reader);
      reader.close();
    }
  }

  /** Ends the connection's transaction, if it has one. */
  public void rollBack(Connection connection) throws SQLException {
    Sql.execute(connection, "ROLLBACK");
  }

  protected final Connection add(Connection connection) {
    open.add(connection);
    if (closed) {
      end(connection);
    }
    return connection;
  }

  /** Makes a source of these connections, or ends them if that fails. */
  public final <S> S lend(Opening<S> opening) throws SQLException {
    try {
      return opening.open();
    } catch (SQLException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  public final void end(Connection connection) {
    open.remove(connection);
    try {
      connection.abort(Runnable::run);
    } catch (SQLException failure) {
      log.debug("Cannot abort a connection: {}", database.describe(failure));
    }
  }

  @Override
  public final void close() {
    closed = true;
    waits.close();
    open.forEach(this::end);
  }
}
