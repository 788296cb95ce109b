package io.rowtide.sink.store.jdbc.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The real dialect on a connection that only notes each statement. {@link Answers} keeps the sink
 * going. Nothing here runs T-SQL, so it shows what is sent, and not what that does.
 */
public final class RecordingServer implements Engine {
  private final Set<String> statements = new LinkedHashSet<>();
  private final Answers answers = new Answers();
  private final Engine real = new SqlServerEngine(new Login("", "", ""), this::copy);

  public Set<String> statements() {
    return statements;
  }

  /** Takes a user's statement. {@code IDENTITY} and {@code rowversion} are understood. */
  public void execute(String sql) {
    statements.add(sql);
    answers.to(sql, List.of());
  }

  /** The row with which to answer each query that has some words, in place of the usual. */
  public void answer(String words, Object... row) {
    answers.override(words, row);
  }

  @Override
  public Dialect attach(Connection connection) throws SQLException {
    return real.attach(connection);
  }

  @Override
  public Database database() {
    return fake(
        Database.class,
        (self, method, values) ->
            method.getName().equals("connect")
                ? connection()
                : method.invoke(real.database(), values));
  }

  private void copy(Connection connection, String table, ISQLServerBulkData rows)
      throws SQLException {
    int count = 0;
    while (rows.next()) {
      assertThat(rows.getRowData()).hasSameSizeAs(rows.getColumnOrdinals());
      count++;
    }
    answers.staged(count);
  }

  private Connection connection() {
    return fake(
        Connection.class,
        (self, method, values) ->
            switch (method.getName()) {
              case "createStatement" -> statement(null);
              case "prepareStatement" -> statement((String) values[0]);
              case "getMetaData" -> fake(DatabaseMetaData.class, (a, b, c) -> 16);
              case "equals" -> self == values[0];
              default -> null;
            });
  }

  private PreparedStatement statement(String prepared) {
    Map<Integer, Object> bound = new TreeMap<>();
    return fake(
        PreparedStatement.class,
        (self, method, values) -> {
          String name = method.getName();
          if (name.startsWith("set") && values.length == 2) {
            bound.put((Integer) values[0], values[1]);
          } else if (name.matches("execute(Query|Update)?|addBatch")) {
            List<Map<String, Object>> rows =
                run(prepared == null ? (String) values[0] : prepared, bound);
            return name.equals("executeQuery") ? result(rows) : name.equals("execute") ? false : 1;
          }
          return name.equals("getUpdateCount") ? -1 : null;
        });
  }

  private List<Map<String, Object>> run(String sql, Map<Integer, Object> bound) {
    String markers = sql.replaceAll(Answers.NAME + "|'[^']*+'|[^?]", "");
    assertThat(bound).as("the values of %s", sql).hasSize(markers.length());
    statements.add(sql);
    return answers.to(sql, new ArrayList<>(bound.values()));
  }

  private static ResultSet result(List<Map<String, Object>> rows) {
    Iterator<Map<String, Object>> rest = rows.iterator();
    List<Map<String, Object>> read = new ArrayList<>();
    return fake(
        ResultSet.class,
        (self, method, values) -> {
          if (method.getName().equals("getMetaData")) {
            List<String> names = List.copyOf(read.get(read.size() - 1).keySet());
            return fake(
                ResultSetMetaData.class,
                (a, b, column) ->
                    column == null ? (Object) names.size() : names.get((Integer) column[0] - 1));
          } else if (values == null) {
            return method.getName().equals("next") && rest.hasNext() && read.add(rest.next());
          }
          Map<String, Object> row = read.get(read.size() - 1);
          Object value =
              values[0] instanceof Integer index
                  ? new ArrayList<>(row.values()).get(index - 1)
                  : row.get((String) values[0]);
          return switch (method.getName()) {
            case "getBoolean" -> Boolean.TRUE.equals(value);
            case "getInt" -> value == null ? 0 : ((Number) value).intValue();
            case "getLong" -> value == null ? 0L : ((Number) value).longValue();
            default -> value;
          };
        });
  }

  private static <T> T fake(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            RecordingServer.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
