package io.rowtide.cluster.remedy;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Runs a remedy's SQL, in one transaction if the database allows that. */
final class RemedyScript {
  /** The application's own statements queue behind one that waits for a lock on the source. */
  private static final int SOURCE_TIMEOUT_SECONDS = 5;

  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(30);

  /** The standard's state for a statement that cannot run inside a transaction. */
  private static final String ACTIVE_TRANSACTION = "25001";

  private static final Pattern CHANGES_ROWS = Pattern.compile("(?i)^(INSERT|UPDATE|DELETE)\\b");

  private final ConnectorConfig config;
  private final Database database;
  private final List<String> statements;
  private int ran;

  /** The config's secrets must be resolved. */
  RemedyScript(ConnectorConfig config, List<String> statements) {
    this.config = config;
    this.statements = statements;
    database = config.database();
  }

  void run() {
    try (Connection connection = connect()) {
      if (statements.size() == 1 || commitsAnyway(connection) || !runTogether(connection)) {
        runEach(connection);
      }
    } catch (SQLException failure) {
      throw new UserException(
          "The %s refused the SQL: %s %s"
              .formatted(
                  config.isSink() ? "target" : "source", database.describe(failure), damage()));
    }
  }

  /** A sink has a DuckDB file to itself while it writes. */
  private Connection connect() throws SQLException {
    Instant limit = Instant.now().plus(CONNECT_LIMIT);
    while (true) {
      try {
        return database.connect();
      } catch (SQLException failure) {
        if (config.file().isEmpty()
            || !database.isTransient(failure)
            || Instant.now().isAfter(limit)) {
          throw failure;
        }
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  private boolean commitsAnyway(Connection connection) throws SQLException {
    return !statements.stream().allMatch(CHANGES_ROWS.asPredicate())
        && config.file().isEmpty()
        && connection.getMetaData().dataDefinitionCausesTransactionCommit();
  }

  /** Returns false, with nothing changed, if a statement must run by itself. */
  private boolean runTogether(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    try {
      runEach(connection);
    } catch (SQLException failure) {
      ran = 0;
      connection.rollback();
      if (!ACTIVE_TRANSACTION.equals(failure.getSQLState())) {
        throw failure;
      }
      connection.setAutoCommit(true);
      return false;
    }
    connection.commit();
    return true;
  }

  private void runEach(Connection connection) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.setQueryTimeout(config.isSink() ? 0 : SOURCE_TIMEOUT_SECONDS);
        statement.execute(sql);
      }
      ran++;
    }
  }

  private String damage() {
    if (ran == 0) {
      return "Nothing was changed. Put that right and try again, or have the table's owner run the SQL.";
    } else if (ran == statements.size()) {
      return "That was at the commit. Look at the table's state again.";
    }
    return "This database commits each statement by itself, so the first %s of the %s have taken effect. These are left:\n  %s;"
        .formatted(
            ran,
            statements.size(),
            String.join(";\n  ", statements.subList(ran, statements.size())));
  }
}
