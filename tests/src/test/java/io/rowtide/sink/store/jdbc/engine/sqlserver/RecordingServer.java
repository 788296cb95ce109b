package io.rowtide.sink.store.jdbc.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import io.rowtide.tests.sqlserver.standin.LedgerDatabase;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The real dialect on a connection that notes each statement. Those on the ledger are run, by
 * {@link LedgerDatabase}. The rest get {@link Answers} that keep the sink going, so for a mirror
 * this shows what is sent, and not what that does.
 */
public final class RecordingServer implements TargetEngine, AutoCloseable {
  /** One connection's open transaction: its changes to the ledger, and to the counts of rows. */
  private record Transaction(Connection ledger, List<Runnable> undo) {}

  private record Reply(ResultSet rows, int updated) {}

  private final LedgerDatabase ledger = new LedgerDatabase();
  private final List<Runnable> interruptions = new ArrayList<>();
  private final Set<String> statements = new LinkedHashSet<>();
  private final Answers answers = new Answers();
  private final TargetEngine real = new SqlServerTargetEngine(new Login("", "", ""), this::copy);

  public Set<String> statements() {
    return statements;
  }

  /** Takes a user's statement. {@code IDENTITY} and {@code rowversion} are understood. */
  public void execute(String sql) {
    try (Connection user = ledger.connect()) {
      run(new Transaction(user, new ArrayList<>()), sql, Map.of());
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** The committed rows of a query on the ledger. */
  public List<List<String>> queryLedger(String sql) {
    return ledger.rows(sql);
  }

  /** How many rows were written to a table and not rolled back. */
  public long rowsWrittenTo(String table) {
    return answers.rowsOf(table);
  }

  /** Holds up whoever next updates the ledger, just before that, while something else happens. */
  public void beforeNextLedgerUpdate(Runnable meanwhile) {
    interruptions.add(meanwhile);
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

  @Override
  public void close() {
    ledger.close();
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
    Transaction transaction = new Transaction(ledger.connect(), new ArrayList<>());
    return fake(
        Connection.class,
        (self, method, values) ->
            switch (method.getName()) {
              case "createStatement" -> statement(transaction, null);
              case "prepareStatement" -> statement(transaction, (String) values[0]);
              case "getMetaData" -> fake(DatabaseMetaData.class, (a, b, c) -> 16);
              case "equals" -> self == values[0];
              case "setAutoCommit" -> method.invoke(transaction.ledger(), values);
              case "commit", "rollback", "close" -> {
                if (!method.getName().equals("commit")) {
                  transaction.undo().forEach(Runnable::run);
                }
                transaction.undo().clear();
                yield method.invoke(transaction.ledger(), values);
              }
              default -> null;
            });
  }

  private PreparedStatement statement(Transaction transaction, String prepared) {
    Map<Integer, Object> bound = new TreeMap<>();
    return fake(
        PreparedStatement.class,
        (self, method, values) -> {
          String name = method.getName();
          if (name.startsWith("set") && values.length == 2) {
            bound.put((Integer) values[0], name.equals("setNull") ? null : values[1]);
          } else if (name.matches("execute(Query|Update)?|addBatch")) {
            Reply reply = run(transaction, prepared == null ? (String) values[0] : prepared, bound);
            return name.equals("executeQuery")
                ? reply.rows()
                : name.equals("execute") ? (Object) false : (Object) reply.updated();
          }
          return name.equals("getUpdateCount") ? -1 : null;
        });
  }

  private Reply run(Transaction transaction, String sql, Map<Integer, Object> bound)
      throws SQLException {
    String markers = sql.replaceAll(Answers.NAME + "|'[^']*+'|[^?]", "");
    assertThat(bound).as("the values of %s", sql).hasSize(markers.length());
    statements.add(sql);
    if (sql.startsWith("EXEC (N'ALTER TABLE")) {
      return run(transaction, sql.substring(8, sql.length() - 2).replace("''", "'"), bound);
    }
    List<Object> values = new ArrayList<>(bound.values());
    Optional<String> table = LedgerDatabase.tableOf(sql);
    if (table.isEmpty()) {
      return new Reply(result(answers.to(sql, values, transaction.undo())), 1);
    } else if (sql.startsWith("UPDATE") && !interruptions.isEmpty()) {
      interruptions.remove(0).run();
    }
    PreparedStatement done = ledger.execute(transaction.ledger(), sql, values);
    if (sql.matches("(?s)(CREATE|ALTER|DROP) TABLE.*")) {
      answers.redefine(table.get(), ledger.definition(table.get()));
    }
    return new Reply(done.getResultSet(), done.getUpdateCount());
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
