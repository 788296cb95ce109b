package io.rowtide.source.engine.mysql.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notices what fires no trigger. TRUNCATE gives a table or partition a new InnoDB id, which takes
 * PROCESS to see, and ALTER TABLE gives the table a new creation time.
 */
record MySqlTableStorage(Map<String, List<String>> ids, Map<TableId, List<String>> created) {
  private static final Pattern ENCODED = Pattern.compile("@(\\p{XDigit}{4})");

  static MySqlTableStorage read(
      Connection connection, String engine, boolean mayProcess, List<String> schemas)
      throws SQLException {
    String view = engine.equals(MySqlDatabase.MYSQL) ? "INNODB_TABLES" : "INNODB_SYS_TABLES";
    Map<String, List<String>> ids =
        mayProcess
            ? Sql.grouped(
                connection,
                "SELECT NAME, TABLE_ID FROM information_schema.%s ORDER BY TABLE_ID"
                    .formatted(view),
                row -> tableOf(row.getString(1)),
                row -> row.getString(2))
            : Map.of();
    Map<TableId, List<String>> created = new HashMap<>();
    for (String schema : schemas) {
      created.putAll(
          Sql.grouped(
              connection,
              "SELECT TABLE_NAME, CONCAT_WS('', CREATE_TIME) FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?",
              row -> new TableId(schema, row.getString(1)),
              row -> row.getString(2),
              schema));
    }
    return new MySqlTableStorage(ids, created);
  }

  /** InnoDB's name is a file's, with a partition's after the table's. */
  private static String tableOf(String name) {
    return ENCODED
        .matcher(name.replaceFirst("#[pP]#.*", ""))
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  boolean showsTruncates(TableId table) {
    return ids.containsKey(table.schema() + "/" + table.name());
  }

  String stamp(TableId table) {
    return ids.get(table.schema() + "/" + table.name()) + " " + created.get(table);
  }
}
