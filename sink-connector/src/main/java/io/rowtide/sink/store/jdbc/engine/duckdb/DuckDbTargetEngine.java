package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** DuckDB, which runs inside the worker. One process at a time can have its file open. */
public final class DuckDbTargetEngine implements TargetEngine {
  public static final String SCHEME = "jdbc:duckdb:";

  /** Closing writes a checkpoint, which is too dear to follow every batch. */
  private static final Duration IDLE_LIMIT = Duration.ofMillis(500);

  private final DuckDbDatabase database;
  private final String file;

  public DuckDbTargetEngine(Login login) {
    database = new DuckDbDatabase(login);
    file = login.url().substring(SCHEME.length()).split(";", 2)[0];
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public Dialect attach(Connection connection) throws SQLException {
    Sql.execute(connection, "SET TimeZone = 'UTC'");
    return new DuckDbDialect(database, connection);
  }

  @Override
  public boolean isEmbedded() {
    return true;
  }

  @Override
  public Optional<Duration> idleLimit() {
    return Optional.of(IDLE_LIMIT);
  }

  /**
   * A change is in the file once its last user has closed it, and until then in the log beside it.
   */
  @Override
  public Optional<String> changeStamp() {
    File data = new File(file);
    return data.isFile()
        ? Optional.of(
            data.lastModified() + " " + data.length() + " " + new File(file + ".wal").length())
        : Optional.empty();
  }

  @Override
  public boolean isInUse(SQLException failure) {
    return DuckDbDatabase.isLocked(failure);
  }
}
