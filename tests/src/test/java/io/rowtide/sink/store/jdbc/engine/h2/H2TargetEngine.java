package io.rowtide.sink.store.jdbc.engine.h2;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * A whole SQL target, to show what a new one takes. H2 is not one of the product's targets, and so
 * is not registered.
 */
public record H2TargetEngine(Login login) implements TargetEngine, Database {
  @Override
  public Database database() {
    return this;
  }

  @Override
  public Dialect attach(Connection connection) {
    return new H2Dialect(this, connection);
  }

  @Override
  public Connection connect() throws SQLException {
    // The ledger's columns are not quoted, and are read back by their names in lower case.
    return DriverManager.getConnection(login.url() + ";DATABASE_TO_LOWER=TRUE", login.properties());
  }

  @Override
  public String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** A deadlock, or a wait for a lock that timed out. */
  @Override
  public boolean isTransient(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("40001|HYT00");
  }

  /** H2's messages quote values. */
  @Override
  public String describe(SQLException failure) {
    return "H2 refused the request with error %s.".formatted(failure.getErrorCode());
  }
}
