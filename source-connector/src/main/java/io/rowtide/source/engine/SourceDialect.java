package io.rowtide.source.engine;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.TableRefusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Describes how a source connects to one configured database; {@link SourceSessions} does the
 * connecting. A dialect serves one of those at a time, so it may keep what it learns from the
 * latest control connection.
 */
public interface SourceDialect {
  Settings settings();

  Database database();

  default Connection connect() throws SQLException {
    return database().connect();
  }

  /** Sets up the session that reads the catalog and holds the lock. It is opened first. */
  void prepareControl(Connection control) throws SQLException;

  /** Sets up a session that reads rows. */
  void prepareReader(Connection reader) throws SQLException;

  /** Ends the connection's transaction, if it has one. */
  default void rollBack(Connection connection) throws SQLException {
    Sql.execute(connection, "ROLLBACK");
  }

  /** The engine and database, as events name them. */
  SourceInfo origin(Connection control, String topicPrefix) throws SQLException;

  /** A query for the server's clock, in microseconds since 1970. */
  String clockQuery();

  /** For a table that the catalog no longer shows: why not, unless it is gone. */
  default Optional<TableRefusal> whyInvisible(SourceSessions sessions, TableId table)
      throws SQLException {
    return Optional.empty();
  }

  /** Tells this database from others, as far as the user may know. */
  DatabaseIdentity identity(Connection control) throws SQLException;

  /** About how many rows a table has, from statistics and never from a count; zero if unknown. */
  default long estimateRows(Connection control, TableId table) throws SQLException {
    return 0;
  }

  /**
   * The sessions that a wait is for. It is called on another thread, with a connection of its own.
   */
  default BlockerSearch blockers(Connection reader, Wait wait) throws SQLException {
    return BlockerSearch.NOTHING;
  }
}
