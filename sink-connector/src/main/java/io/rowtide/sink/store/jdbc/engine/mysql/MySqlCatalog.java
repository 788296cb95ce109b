package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Catalog;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads tables by SHOW, which unlike {@code information_schema} never opens another table. */
final class MySqlCatalog implements Catalog {
  /** No such database, and no such table. */
  private static final Set<Integer> MISSING = Set.of(1049, 1146);

  private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=\\d+");

  private static final String CASCADES =
      """
      SELECT constraint_schema, table_name, constraint_name
      FROM information_schema.referential_constraints WHERE %s = ? AND %s = ?
        AND (delete_rule NOT IN ('RESTRICT', 'NO ACTION') OR update_rule NOT IN ('RESTRICT', 'NO ACTION'))""";

  private final Connection connection;
  private final Statements sql;

  MySqlCatalog(Connection connection, Statements sql) {
    this.connection = connection;
    this.sql = sql;
  }

  @Override
  public Optional<String> currentSchema() throws SQLException {
    return Sql.one(connection, "SELECT DATABASE()", row -> Optional.ofNullable(row.getString(1)));
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    String query = "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?";
    return !Sql.list(connection, query, row -> true, schema).isEmpty();
  }

  @Override
  public Optional<TargetTable> inspect(TableId table) throws SQLException {
    String definition = fingerprint(table);
    if (definition.isEmpty()) {
      return Optional.empty();
    } else if (!definition.startsWith("CREATE TABLE")) {
      throw new Blocked(
          "%s exists, and is not a table. Rename it, or name another mirror with target.table."
              .formatted(table));
    }
    return Optional.of(new TargetTable(table, columns(table), keys(table)));
  }

  @Override
  public Optional<String> makeTransactional(TableId table) throws SQLException {
    String definition = fingerprint(table);
    return definition.startsWith("CREATE TABLE") && !definition.contains("\n) ENGINE=InnoDB")
        ? Optional.of("ALTER TABLE " + sql.quote(table) + " ENGINE=InnoDB")
        : Optional.empty();
  }

  @Override
  public List<ForeignKey> cascades(TableId table, boolean thorough) throws SQLException {
    Set<ForeignKey> keys = new LinkedHashSet<>(cascades(table, "constraint_schema", "table_name"));
    if (thorough) {
      keys.addAll(cascades(table, "unique_constraint_schema", "referenced_table_name"));
    }
    return List.copyOf(keys);
  }

  private List<ForeignKey> cascades(TableId table, String schemaColumn, String nameColumn)
      throws SQLException {
    return Sql.list(
        connection,
        CASCADES.formatted(schemaColumn, nameColumn),
        row -> new ForeignKey(new TableId(row.getString(1), row.getString(2)), row.getString(3)),
        table.schema(),
        table.name());
  }

  @Override
  public List<String> captureObjects(TableId table) throws SQLException {
    String query =
        "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?";
    return Sql.list(connection, query, row -> row.getString(1), table.schema(), table.name());
  }

  @Override
  public String fingerprint(TableId table) throws SQLException {
    try {
      String definition =
          Sql.one(connection, "SHOW CREATE TABLE " + sql.quote(table), row -> row.getString(2));
      return COUNTER.matcher(definition).replaceAll("");
    } catch (SQLException failure) {
      if (MISSING.contains(failure.getErrorCode())) {
        return "";
      }
      throw failure;
    }
  }

  private Map<String, TargetTable.Column> columns(TableId table) throws SQLException {
    Map<String, TargetTable.Column> columns = new LinkedHashMap<>();
    Sql.list(
            connection,
            "SHOW FULL COLUMNS FROM " + sql.quote(table),
            row -> Map.entry(row.getString("Field"), column(row)))
        .forEach(column -> columns.put(column.getKey(), column.getValue()));
    return columns;
  }

  private static TargetTable.Column column(ResultSet row) throws SQLException {
    String collation = row.getString("Collation");
    String type = row.getString("Type") + (collation == null ? "" : " COLLATE " + collation);
    boolean required =
        row.getString("Null").equals("NO")
            && row.getString("Default") == null
            && !row.getString("Extra").matches(".*(auto_increment|GENERATED).*");
    return new TargetTable.Column(type, type, required);
  }

  /** An index on a prefix or an expression has no columns here: it is in the way, but of no use. */
  private List<TargetTable.Key> keys(TableId table) throws SQLException {
    Map<String, List<String>> indexes =
        Sql.grouped(
            connection,
            "SHOW INDEX FROM " + sql.quote(table) + " WHERE Non_unique = 0",
            row -> row.getString("Key_name"),
            row ->
                row.getString("Sub_part") == null
                    ? Objects.toString(row.getString("Column_name"), "")
                    : "");
    List<TargetTable.Key> keys = new ArrayList<>();
    indexes.forEach(
        (name, columns) ->
            keys.add(
                new TargetTable.Key(
                    name,
                    columns.contains("") ? Set.of() : Set.copyOf(columns),
                    name.equals("PRIMARY"))));
    return keys;
  }
}
