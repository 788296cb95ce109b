package io.rowtide.core.jdbc.postgres;

import io.rowtide.core.jdbc.Sql;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * A connection through a pooler, which may lend each transaction another of the application's
 * server sessions. Every statement runs in a transaction that first undoes what others have set
 * there and then makes our settings, both only until it ends. That costs a round trip for each
 * transaction, which a direct connection is spared.
 */
final class PostgresPooledConnection implements InvocationHandler {
  /** The pooler itself keeps the first two for each client, and the others are fixed by now. */
  private static final String UNDO_SESSION =
      """
      SET LOCAL role TO DEFAULT;
      SELECT pg_catalog.set_config(name, NULL, true) FROM pg_catalog.pg_settings
      WHERE source = 'session' AND (context = 'user' OR pg_catalog.current_setting('is_superuser') = 'on')
        AND name NOT IN ('application_name', 'client_encoding', 'temp_buffers',
                         'transaction_isolation', 'transaction_read_only', 'transaction_deferrable')""";

  private static final String WRITABLE =
      """
      SELECT reset_val = 'off' AND NOT pg_catalog.pg_is_in_recovery()
      FROM pg_catalog.pg_settings WHERE name = 'default_transaction_read_only'""";

  /** The methods of a connection that can reach the server by themselves, as COPY does. */
  private static final Set<String> QUERYING =
      Set.of("getCatalog", "getSchema", "setSavepoint", "unwrap");

  private static final String NOT_SUPPORTED = "0A000";
  private static final String READ_ONLY = "25006";
  private static final String NEEDS_NO_TRANSACTION = "25001";

  private final BaseConnection driver;
  private final String modes;
  private final List<String> settings = new ArrayList<>();
  private boolean settingsMade;

  private PostgresPooledConnection(BaseConnection driver) throws SQLException {
    this.driver = driver;
    // A prepared statement would stay in one server session, and be missed in the next.
    driver.setPrepareThreshold(0);
    boolean writable = Sql.isTrue(driver, WRITABLE);
    modes = "ISOLATION LEVEL READ COMMITTED, READ " + (writable ? "WRITE" : "ONLY");
  }

  static Connection around(Connection driver) throws SQLException {
    return proxy(
        Connection.class, new PostgresPooledConnection(driver.unwrap(BaseConnection.class)));
  }

  /** Empty for a connection that has a server session of its own. */
  static Optional<PostgresPooledConnection> of(Connection connection) {
    return Proxy.isProxyClass(connection.getClass())
            && Proxy.getInvocationHandler(connection) instanceof PostgresPooledConnection pooled
        ? Optional.of(pooled)
        : Optional.empty();
  }

  void set(List<String> assignments) {
    settings.addAll(assignments);
  }

  /** Begins a transaction in auto-commit mode. Its own modes override the usual ones. */
  void begin(String ownModes) throws SQLException {
    makeSettings("BEGIN %s %s".formatted(modes, ownModes));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    String name = method.getName();
    if (name.equals("equals")) {
      return proxy == Objects.requireNonNull(arguments)[0];
    } else if (name.equals("commit") || name.equals("rollback")) {
      settingsMade = false;
    } else if (QUERYING.contains(name) && !driver.getAutoCommit()) {
      enterTransaction();
    }
    Object result = call(driver, method, arguments);
    if (!(result instanceof Statement statement)) {
      return result;
    }
    return proxy(
        method.getReturnType(),
        (unused, called, values) ->
            called.getName().startsWith("execute")
                ? execute(statement, called, values)
                : call(statement, called, values));
  }

  private @Nullable Object execute(
      Statement statement, Method method, Object @Nullable [] arguments) throws Throwable {
    if (!driver.getAutoCommit()) {
      enterTransaction();
    } else if (isIdle()) {
      try {
        begin("");
        Object result = call(statement, method, arguments);
        end("COMMIT");
        return result;
      } catch (SQLException failure) {
        end("ROLLBACK");
        // A user's hook may be a statement such as VACUUM, which then runs as it is.
        if (!NEEDS_NO_TRANSACTION.equals(failure.getSQLState())) {
          throw failure;
        }
      }
    }
    return call(statement, method, arguments);
  }

  private void enterTransaction() throws SQLException {
    if (!settingsMade || isIdle()) {
      makeSettings("SET TRANSACTION " + modes);
      settingsMade = true;
    }
  }

  private void makeSettings(String first) throws SQLException {
    StringBuilder sql = new StringBuilder(first).append(';').append(UNDO_SESSION);
    settings.forEach(assignment -> sql.append("; SET LOCAL ").append(assignment));
    try {
      Sql.execute(driver, sql.toString());
    } catch (SQLException failure) {
      throw NOT_SUPPORTED.equals(failure.getSQLState())
          ? new SQLException("the pooler now leads to a standby", READ_ONLY)
          : failure;
    }
  }

  private void end(String command) throws SQLException {
    if (!driver.isClosed() && !isIdle()) {
      Sql.execute(driver, command);
    }
  }

  private boolean isIdle() {
    return driver.getTransactionState() == TransactionState.IDLE;
  }

  private static @Nullable Object call(Object target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw Objects.requireNonNull(thrown.getCause());
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            PostgresPooledConnection.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
