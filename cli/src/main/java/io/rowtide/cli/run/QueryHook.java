package io.rowtide.cli.run;

import io.rowtide.cli.replication.DatabaseEndpoint;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.replication.RunHook;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.SinkInspector;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Runs the SQL of a hook, and returns its first rows for later hooks to use. */
final class QueryHook {
  private static final int MOST_ROWS = 1000;

  private QueryHook() {}

  static List<Map<String, Object>> run(
      RunHook.Query query, ReplicationFile file, HookVariables variables) {
    DatabaseEndpoint endpoint =
        query
            .other()
            .or(
                () ->
                    query.connection().equalsIgnoreCase("source")
                        ? file.soleSource()
                        : Optional.of(file.target()))
            .orElseThrow(
                () ->
                    new UserException(
                        "the file has several sources. Give the hook the connection of one."));
    ConnectorConfig config =
        file.secrets().resolve(new ConnectorConfig("a hook", endpoint.connection()));
    if (config.isExtracted()) {
      throw new UserException(
          "files and APIs take no SQL. Give the hook the connection of a database.");
    }
    Database database =
        SinkInspector.database(
            new Login(
                config.get(ConnectorConfig.URL),
                config.get(ConnectorConfig.USER),
                config.settings().getOrDefault(ConnectorConfig.PASSWORD, "")));
    String sql = variables.fill(query.sql(), QueryHook::inSql);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.setMaxRows(MOST_ROWS);
      return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
    } catch (SQLException failure) {
      throw new UserException(database.describe(failure));
    }
  }

  /**
   * A placeholder may stand within quotes or outside them, so its value must be harmless in both.
   */
  private static String inSql(String name, Object value) {
    String text = value.toString();
    boolean harmless =
        name.equals("object.full_name")
            ? !text.matches("(?s).*['\\\\].*")
            : name.startsWith("env.")
                || (text.matches("[\\p{L}\\p{N}_.:+-]*") && !text.contains("--"));
    if (!harmless) {
      throw new UserException(
          "{%s} holds a space or a sign, and so cannot go into SQL. Work it out in the query itself."
              .formatted(name));
    }
    return text;
  }

  /** A NULL is left out of its row. */
  private static List<Map<String, Object>> rows(ResultSet result) throws SQLException {
    List<Map<String, Object>> rows = new ArrayList<>();
    while (result.next() && rows.size() < MOST_ROWS) {
      Map<String, Object> row = new HashMap<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        Object cell = result.getObject(i);
        if (cell instanceof Number number) {
          cell =
              number.doubleValue() == number.longValue()
                  ? (Object) number.longValue()
                  : (Object) number.doubleValue();
        } else if (cell != null && !(cell instanceof Boolean)) {
          cell = result.getString(i);
        }
        if (cell != null) {
          row.put(result.getMetaData().getColumnLabel(i).toLowerCase(Locale.ROOT), cell);
        }
      }
      rows.add(row);
    }
    return rows;
  }
}
