package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One open DuckDB file. It has no users: whoever can write the file can do everything. Tables are
 * read by DESCRIBE, since the catalog's views list every table before they filter.
 */
final class DuckDbDialect extends Dialect {
  private static final Set<String> ROW_FAULTS = Set.of("Constraint", "Conversion", "Out of Range");

  private record Described(String name, String type, boolean required, boolean inKey) {}

  DuckDbDialect(Database database, Connection connection) throws SQLException {
    super(database, connection, DuckDbSyntax.of(connection.getCatalog()), new DuckDbTypeRules());
  }

  @Override
  protected Optional<TargetTable> inspect(TableId table) throws SQLException {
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
  protected String fingerprint(TableId table) throws SQLException {
    List<Described> columns = describe(table);
    return columns.isEmpty() ? "" : columns.toString();
  }

  @Override
  public Optional<IndexDialect> indexes() {
    return Optional.of(new DuckDbIndexes(connection, sql));
  }

  @Override
  public BulkLoader loader(
      SqlStatements about, TableId mirror, List<LoadField> fields, String nulReplacement) {
    return new DuckDbLoader(connection, sql, mirror, fields);
  }

  @Override
  public List<String> obstacles(AlterationPlan plan) throws SQLException {
    List<String> obstacles = new ArrayList<>(super.obstacles(plan));
    obstacles.addAll(new DuckDbAlterations(connection, sql, plan).lostInCopy());
    return obstacles;
  }

  @Override
  public List<String> preserving(AlterationPlan plan, List<String> statements) throws SQLException {
    return new DuckDbAlterations(connection, sql, plan).around(statements);
  }

  /** A foreign key fails for the order in which tables are written. */
  @Override
  public boolean isFaultOfRows(SQLException failure) {
    return ROW_FAULTS.contains(DuckDbDatabase.category(failure))
        && !DuckDbDatabase.isOfForeignKey(failure);
  }

  @Override
  public List<String> serverProblems() throws SQLException {
    if (isTrueOfFile("path IS NULL")) {
      return List.of(
          "The target is in memory, and would be lost whenever the sink is idle. Name a file, as in jdbc:duckdb:/data/mirror.duckdb.");
    }
    return isTrueOfFile("readonly")
        ? List.of("The target is opened read-only. Take that option out of connection.url.")
        : List.of();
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

  private boolean isTrueOfFile(String condition) throws SQLException {
    return catalog()
        .isTrue(condition + " FROM duckdb_databases() WHERE database_name = current_database()");
  }
}
