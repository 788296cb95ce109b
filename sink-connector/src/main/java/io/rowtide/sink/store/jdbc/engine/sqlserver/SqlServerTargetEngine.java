package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.sql.Connection;
import java.sql.SQLException;

/** SQL Server 2017 and later, Azure SQL Database and Managed Instance. */
public final class SqlServerTargetEngine implements TargetEngine {
  public static final String SCHEME = SqlServerDatabase.SCHEME;

  /** A wait for a lock holds only its own table. */
  private static final String SESSION = "SET LOCK_TIMEOUT 2000";

  private final SqlServerDatabase database;
  private final SqlServerBulkWriter copy;

  public SqlServerTargetEngine(Login login) {
    this(login, SqlServerBulkWriter::byDriver);
  }

  SqlServerTargetEngine(Login login, SqlServerBulkWriter copy) {
    database = new SqlServerDatabase(login);
    this.copy = copy;
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public Dialect attach(Connection connection) throws SQLException {
    SqlServerDatabase.execute(connection, SESSION);
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    return new SqlServerDialect(database, connection, SqlServerTraits.behind(connection), copy);
  }
}
