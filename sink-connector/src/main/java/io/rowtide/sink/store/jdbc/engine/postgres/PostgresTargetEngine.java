package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** PostgreSQL 14 and later. */
public final class PostgresTargetEngine implements TargetEngine {
  public static final String SCHEME = PostgresDatabase.SCHEME;

  /**
   * A plan cached while a mirror was small would scan it for ever. A wait for a lock holds only its
   * own table, and a task that freezes in a transaction loses its locks to its successor.
   */
  private static final List<String> SESSION =
      List.of(
          PostgresCatalogQueries.PLANS_EACH_TIME,
          "jit = off",
          "random_page_cost = 1.1",
          "lock_timeout = '2s'",
          "idle_in_transaction_session_timeout = '60s'",
          "client_min_messages = error");

  /** Only a server's own default is overridden. LZ4 is several times as fast as that. */
  private static final String MAY_USE_LZ4 =
      "SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND source = 'default' AND 'lz4' = ANY (enumvals)";

  private final PostgresDatabase database;

  public PostgresTargetEngine(Login login) {
    database = new PostgresDatabase(login, "rowtide-sink");
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public Dialect attach(Connection connection) throws SQLException {
    PostgresDatabase.set(connection, SESSION);
    if (Sql.exists(connection, MAY_USE_LZ4)) {
      PostgresDatabase.set(connection, List.of("default_toast_compression = lz4"));
    }
    return new PostgresDialect(
        database, connection, connection.getMetaData().getDatabaseMajorVersion());
  }

  /** A pooler may lend each transaction another backend. */
  @Override
  public ServerSession sessionOf(Connection connection) throws SQLException {
    return PostgresDatabase.isPooled(connection)
        ? ServerSession.UNKNOWN
        : PostgresServerSession.of(connection);
  }
}
