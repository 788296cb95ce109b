package io.rowtide.source.engine.mysql.query;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.mysql.catalog.MySqlColumn;
import io.rowtide.source.engine.mysql.catalog.MySqlTable;
import io.rowtide.source.engine.mysql.read.Described;
import io.rowtide.source.engine.mysql.types.MySqlDeclaredType;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.read.Select;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Describes a user's SELECT by the columns of its result, which each driver names its own way. */
record CustomQuery(MySqlDatabase database, String engine, String sql) {
  private static final int LONGEST_VARCHAR = 16_383;

  /** Empty if its columns do not suit the settings. */
  Optional<Described> describe(
      TableId id, String filter, Connection connection, TableSelection selection, Problems problems)
      throws SQLException {
    List<MySqlColumn> outputs;
    Sql.execute(connection, "START TRANSACTION READ ONLY");
    try {
      outputs = outputs(connection);
    } finally {
      Sql.execute(connection, "ROLLBACK");
    }
    Optional<ColumnChoice> choice =
        selection.judgeQuery(id, outputs.stream().map(MySqlColumn::name).toList(), problems);
    if (choice.isEmpty()) {
      return Optional.empty();
    }
    for (MySqlColumn column : outputs) {
      if (column.type().eventType(engine).isEmpty()
          && !choice.get().excluded().contains(column.name())) {
        TableSelection.refuse(
            problems,
            Settings.overrideKey(QuerySettings.QUERY, id),
            id,
            "its column %s has the type %s, which Rowtide cannot read. Cast it in the query."
                .formatted(column.name(), column.definition()));
        return Optional.empty();
      }
    }
    return Optional.of(
        new Described(
            MySqlTable.of(id, engine, outputs, choice.get(), List.of()),
            from(outputs),
            filter,
            transaction -> outputs.equals(outputs(transaction))));
  }

  /**
   * A driver calls an enum a CHAR. It sorts by number but compares as text, unless it is made text.
   */
  private String from(List<MySqlColumn> outputs) {
    return outputs.stream()
        .map(
            column ->
                (column.definition().matches("char|enum|set") ? "CONCAT(%1$s) AS %1$s" : "%1$s")
                    .formatted(database.quote(column.name())))
        .collect(joining(", ", "(SELECT ", " FROM " + Select.enclose(sql) + " q)"));
  }

  private List<MySqlColumn> outputs(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result =
          statement.executeQuery("SELECT * FROM " + Select.enclose(sql) + " t LIMIT 0")) {
        ResultSetMetaData about = result.getMetaData();
        List<MySqlColumn> outputs = new ArrayList<>();
        for (int column = 1; column <= about.getColumnCount(); column++) {
          String type = about.getColumnTypeName(column).toLowerCase(Locale.ROOT);
          outputs.add(
              new MySqlColumn(
                  about.getColumnLabel(column),
                  declared(type, about.getPrecision(column), about.getScale(column)),
                  type,
                  "",
                  true,
                  true,
                  true));
        }
        return outputs;
      }
    }
  }

  /** Where a driver's word for a size cannot be trusted, the widest type stands in. */
  private static MySqlDeclaredType declared(String type, int size, int scale) {
    String name = type.split(" ", 2)[0];
    return switch (name) {
      case "char", "varchar", "enum", "set" ->
          size > 0 && size <= LONGEST_VARCHAR
              ? MySqlDeclaredType.of("varchar", size)
              : MySqlDeclaredType.of("longtext", 0);
      case "binary", "varbinary" ->
          size > 0 && size <= LONGEST_VARCHAR
              ? MySqlDeclaredType.of("varbinary", size)
              : MySqlDeclaredType.of("longblob", 0);
      case "tinytext", "text", "mediumtext", "null" -> MySqlDeclaredType.of("longtext", 0);
      case "tinyblob", "blob", "mediumblob" -> MySqlDeclaredType.of("longblob", 0);
      case "time", "datetime", "timestamp" -> MySqlDeclaredType.of(name, 6);
      case "decimal" ->
          new MySqlDeclaredType(name, Math.min(65, Math.max(size, scale)), scale, false);
      case "boolean" -> MySqlDeclaredType.of("tinyint", 0);
      // The result's width says little of an expression's range.
      case "int", "integer" -> MySqlDeclaredType.of("bigint", 0);
      default -> new MySqlDeclaredType(name, size, 0, type.endsWith(" unsigned"));
    };
  }
}
