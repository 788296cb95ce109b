package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Catalog;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads tables by DESCRIBE, since the catalog's views list every table before they filter. */
final class DuckDbCatalog implements Catalog {
  private record Described(String name, String type, boolean required, boolean inKey) {}

  private final Connection connection;
  private final Statements sql;

  DuckDbCatalog(Connection connection, Statements sql) {
    this.connection = connection;
    this.sql = sql;
  }

  @Override
  public Optional<String> currentSchema() throws SQLException {
    return Optional.of(connection.getSchema());
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    String query =
        "SELECT 1 FROM duckdb_schemas() WHERE database_name = current_database() AND lower(schema_name) = lower(?)";
    return !Sql.list(connection, query, row -> true, schema).isEmpty();
  }

  @Override
  public Optional<TargetTable> inspect(TableId table) throws SQLException {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    Set<String> key = new HashSet<>();
    for (Described column : describe(table)) {
      String type = column.type();
      if (column.inKey()) {
        key.add(column.name());
        type += type.equals("VARCHAR") && isLoose(table, column.name()) ? " with a collation" : "";
      }
      columns.put(column.name(), new TargetTable.Column(type, type, column.required()));
    }
    List<TargetTable.Key> keys =
        key.isEmpty() ? List.of() : List.of(new TargetTable.Key("", key, true));
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(new TargetTable(table, columns, keys));
  }

  @Override
  public String fingerprint(TableId table) throws SQLException {
    List<Described> columns = describe(table);
    return columns.isEmpty() ? "" : columns.toString();
  }

  /** None if there is no such table. That failure leaves the transaction as it was. */
  private List<Described> describe(TableId table) throws SQLException {
    try {
      return Sql.list(
          connection,
          "DESCRIBE " + sql.quote(table),
          row ->
              new Described(
                  row.getString("column_name"),
                  row.getString("column_type"),
                  row.getString("null").equals("NO") && row.getString("default") == null,
                  "PRI".equals(row.getString("key"))));
    } catch (SQLException failure) {
      if (DuckDbDatabase.category(failure).equals("Catalog")) {
        return List.of();
      }
      throw failure;
    }
  }

  /** Whether a column takes different text for equal. DESCRIBE does not show its collation. */
  private boolean isLoose(TableId table, String column) throws SQLException {
    String query =
        "SELECT k = 'A' OR k = 'á' FROM (SELECT %s AS k FROM %s WHERE FALSE UNION ALL SELECT 'a')"
            .formatted(sql.quote(column), sql.quote(table));
    return Sql.one(connection, query, row -> row.getBoolean(1));
  }
}
