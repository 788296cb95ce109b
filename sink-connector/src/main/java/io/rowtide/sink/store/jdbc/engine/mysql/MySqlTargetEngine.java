package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** MySQL 8.0.17 and later, and MariaDB 10.11 and later. */
public final class MySqlTargetEngine implements TargetEngine {
  public static final String SCHEME = "jdbc:mysql:";
  public static final String MARIADB_SCHEME = "jdbc:mariadb:";

  /**
   * A wait for a lock holds only its own table, and a task that freezes in a transaction loses its
   * locks to its successor. Without explicit defaults, a timestamp column would set itself.
   */
  private static final String SESSION =
      """
      SET innodb_lock_wait_timeout = 2, lock_wait_timeout = 2, wait_timeout = 120,
        explicit_defaults_for_timestamp = ON, sql_safe_updates = OFF, sql_quote_show_create = ON""";

  private static final String DEMANDS_KEYS =
      "SHOW VARIABLES WHERE Variable_name IN ('sql_require_primary_key', 'innodb_force_primary_key')";

  /** Well within the session's wait_timeout. */
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(60);

  private final MySqlDatabase database;

  public MySqlTargetEngine(Login login) {
    database = new MySqlDatabase(login);
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public Dialect attach(Connection connection) throws SQLException {
    MySqlServerTraits server = MySqlServerTraits.behind(connection);
    if (server.isSupported()) {
      Sql.execute(connection, SESSION);
    }
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    boolean demandsKeys =
        Sql.list(connection, DEMANDS_KEYS, row -> row.getString(2)).contains("ON");
    SqlSyntax syntax = MySqlSyntax.of(server, demandsKeys);
    if (!connection.getMetaData().getDriverName().contains("MariaDB")) {
      // MySQL's own driver streams only at this size, which MariaDB's refuses.
      syntax.streamingFetchSize(Integer.MIN_VALUE);
    }
    return new MySqlDialect(database, connection, syntax, server);
  }

  @Override
  public ServerSession sessionOf(Connection connection) throws SQLException {
    return MySqlServerSession.of(connection);
  }

  @Override
  public Optional<Duration> idleLimit() {
    return Optional.of(IDLE_LIMIT);
  }
}
