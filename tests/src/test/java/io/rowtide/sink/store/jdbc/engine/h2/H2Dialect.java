package io.rowtide.sink.store.jdbc.engine.h2;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.SqlTemplate;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** H2's SQL and catalog. It has no JSON functions, and so cannot rescue columns. */
final class H2Dialect extends Dialect {
  private static final Fault NO_JSON =
      Fault.of(
          FaultKind.UNUSABLE_MIRROR, null, "H2 cannot merge JSON. Choose another drift.policy.");
  private static final String JOINED = "MERGE INTO {table} AS m USING {rows} AS s ON {match}";

  private static final String COLUMNS =
      """
      SELECT column_name, data_type || CASE
          WHEN data_type = 'numeric' THEN '(' || numeric_precision || ',' || numeric_scale || ')'
          WHEN data_type IN ('time', 'timestamp') THEN '(' || datetime_precision || ')' ELSE '' END,
        is_nullable = 'NO' AND column_default IS NULL
      FROM information_schema.columns WHERE table_schema = ? AND table_name = ?
      ORDER BY ordinal_position""";

  private static final String KEYS =
      """
      SELECT c.constraint_name, c.constraint_type = 'PRIMARY KEY', k.column_name
      FROM information_schema.table_constraints c JOIN information_schema.key_column_usage k
        ON k.constraint_schema = c.constraint_schema AND k.constraint_name = c.constraint_name
      WHERE c.table_schema = ? AND c.table_name = ? AND c.constraint_type <> 'FOREIGN KEY'""";

  H2Dialect(Database database, Connection connection) {
    super(database, connection, syntax(), new H2TypeRules());
  }

  private static SqlSyntax syntax() {
    return new SqlSyntax(new NamingRules(255, Set.of(), Set.of("_rowid_")))
        .transactionalWords("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE")
        .set(SqlTemplate.UPDATE, JOINED + " AND {condition} WHEN MATCHED THEN UPDATE SET {set}")
        .set(SqlTemplate.DELETE, JOINED + " WHEN MATCHED THEN DELETE")
        .set(
            SqlTemplate.CREATE_STAGING_TABLE,
            "CREATE LOCAL TEMPORARY TABLE IF NOT EXISTS {rows} ({definitions}) TRANSACTIONAL",
            "DELETE FROM {rows}")
        .refuse(SqlTemplate.MERGE_JSON, NO_JSON)
        .refuse(SqlTemplate.CONTAINS_JSON, NO_JSON);
  }

  @Override
  protected Optional<TargetTable> inspect(TableId table) throws SQLException {
    Object[] name = {table.schema(), table.name()};
    Map<String, TargetTable.Column> columns =
        catalog()
            .columns(
                COLUMNS,
                "column_name",
                row ->
                    new TargetTable.Column(row.getString(2), row.getString(2), row.getBoolean(3)),
                name);
    List<TargetTable.Key> keys = new ArrayList<>();
    Sql.grouped(
            connection,
            KEYS,
            row -> Map.entry(row.getString(1), row.getBoolean(2)),
            row -> row.getString(3),
            name)
        .forEach(
            (key, parts) ->
                keys.add(new TargetTable.Key(key.getKey(), Set.copyOf(parts), key.getValue())));
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(new TargetTable(table, columns, keys));
  }

  /** A bad value; NOT NULL, unique and check constraints. */
  @Override
  public boolean isFaultOfRows(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("22...|23502|23505|23513");
  }
}
