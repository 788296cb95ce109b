package io.rowtide.tests.sqlserver.standin;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;

/** Connections that take T-SQL, and fail with SQL Server's error numbers. */
final class Sessions {
  private interface Handler {
    Object call(Method method, Object[] arguments) throws Exception;
  }

  private static final Pattern DESCRIBE =
      Pattern.compile("sys.dm_exec_describe_first_result_set\\(\\?, NULL, 0\\)");

  private final StandIn server;

  Sessions(StandIn server) {
    this.server = server;
  }

  Connection open(Connection h2) {
    return proxy(
        Connection.class,
        h2,
        (method, arguments) ->
            switch (method.getName()) {
              case "createStatement" -> plain(h2);
              case "prepareStatement" -> prepared(h2, (String) arguments[0]);
              case "setNetworkTimeout" -> null;
              case "abort", "close" -> {
                server.locks.values().removeIf(h2::equals);
                h2.close();
                yield null;
              }
              default -> method.invoke(h2, arguments);
            });
  }

  private Statement plain(Connection h2) throws SQLException {
    Statement statement = h2.createStatement();
    return proxy(
        Statement.class,
        h2,
        (method, arguments) -> {
          if (method.getName().equals("execute")) {
            String sql = (String) arguments[0];
            server.receive(sql);
            String translated = server.procedures().run(sql) ? "" : Translation.of(sql);
            statement.execute(translated.isEmpty() ? "CALL 0" : translated);
            return false;
          }
          return method.getName().equals("getUpdateCount")
              ? -1
              : method.invoke(statement, arguments);
        });
  }

  private PreparedStatement prepared(Connection h2, String sql) throws SQLException {
    server.receive(sql);
    boolean describes = DESCRIBE.matcher(sql).find();
    PreparedStatement statement =
        h2.prepareStatement(
            Translation.of(
                DESCRIBE
                    .matcher(sql)
                    .replaceFirst(
                        "(SELECT "
                            + server.describeError
                            + " AS error_number, column_id AS column_ordinal, d.* FROM sys.columns d WHERE d.object_id = ?)")));
    return proxy(
        PreparedStatement.class,
        h2,
        (method, arguments) -> {
          if (describes && method.getName().equals("setObject")) {
            server.receive((String) arguments[1]);
            return method.invoke(statement, 1, server.described((String) arguments[1]));
          }
          Object result = method.invoke(statement, arguments);
          return result instanceof ResultSet rows && server.isLocked(sql)
              ? locked(h2, rows)
              : result;
        });
  }

  /** The first row is free, and the second is locked. */
  private ResultSet locked(Connection h2, ResultSet rows) {
    return proxy(
        ResultSet.class,
        h2,
        (method, arguments) -> {
          if (method.getName().equals("next") && rows.getRow() == 1) {
            throw new SQLException("Lock request time out period exceeded.", "S0045", 1222);
          }
          return method.invoke(rows, arguments);
        });
  }

  private <T> T proxy(Class<T> type, Connection h2, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (method.getName().equals("equals")) {
                return System.identityHashCode(self) == System.identityHashCode(arguments[0]);
              }
              Functions.SERVER.set(server);
              server.session = h2;
              try {
                return handler.call(method, arguments);
              } catch (InvocationTargetException failure) {
                throw renumbered(failure.getCause());
              } catch (SQLException failure) {
                throw renumbered(failure);
              }
            }));
  }

  private static Throwable renumbered(Throwable failure) {
    String state = failure instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
    return state.startsWith("42S")
        ? new SQLException(failure.getMessage(), "S0002", state.equals("42S22") ? 207 : 208)
        : failure;
  }
}
