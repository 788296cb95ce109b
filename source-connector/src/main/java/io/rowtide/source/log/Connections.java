package io.rowtide.source.log;

import io.rowtide.core.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source's open connections, which any thread can end, even in the middle of a call. */
public class Connections implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Connections.class);

  private final Database database;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  protected Connections(Database database) {
    this.database = database;
  }

  protected final Connection add(Connection connection) {
    open.add(connection);
    if (closed) {
      end(connection);
    }
    return connection;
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
    open.forEach(this::end);
  }
}
