package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.SqlTemplate;
import java.util.Set;

/** How DuckDB's SQL differs from the usual. */
final class DuckDbSyntax {
  /** DuckDB has no limit on a name. This is the ledger's. */
  private static final NamingRules NAMES =
      new NamingRules(
          255,
          Set.of(NamingRules.Rule.CASELESS_COLUMNS, NamingRules.Rule.CASELESS_TABLES),
          Set.of("rowid"));

  /** A view goes by names. One of {@code SELECT *} follows a rename, and has no such name. */
  private static final String VIEWS =
      """
      SELECT 'the view ' || schema_name || '.' || view_name FROM duckdb_views()
      WHERE NOT internal AND database_name = current_database()
        AND (lower(schema_name) = lower(?) OR contains(sql, '.'))
        AND regexp_matches(sql, '\\W' || regexp_escape(?) || '\\W', 'i')
        AND regexp_matches(sql, '\\W' || regexp_escape(?) || '\\W', 'i')""";

  private static final String CONSTRAINTS =
      """
      SELECT 'the constraint ' || constraint_text || ' of ' || table_name
      FROM duckdb_constraints(), (SELECT lower(?) AS s, lower(?) AS t, ? AS c)
      WHERE database_name = current_database() AND lower(schema_name) = s
        AND (lower(referenced_table) = t OR lower(table_name) = t
          AND constraint_type NOT IN ('PRIMARY KEY', 'NOT NULL') AND c IN constraint_column_names)""";

  private DuckDbSyntax() {}

  static SqlSyntax of(String catalog) {
    return new SqlSyntax(
            NAMES,
            SqlFeature.KEY_HINDERS_RETYPE,
            SqlFeature.KEY_HINDERS_DROP,
            SqlFeature.OPTIMISTIC)
        // A name of two parts is ambiguous where a schema is named like the file.
        .catalog(catalog)
        .set(SqlTemplate.UPSERT, SqlSyntax.ON_CONFLICT)
        .set(SqlTemplate.INDEX_SHARDS)
        // An update leaves 1 day where it is given 24 hours.
        .when(SqlTemplate.EQUAL_BUT_CHANGED, "INTERVAL", "{left}::VARCHAR <> {right}::VARCHAR")
        // As bytes, since those two are equal, and text may have a collation.
        .set(
            SqlTemplate.IDENTICAL,
            "encode({left}::VARCHAR) IS NOT DISTINCT FROM encode({right}::VARCHAR)")
        .set(SqlTemplate.RETYPE, retyping("{column}::{type}"))
        // A cast from text to bytes would take backslashes for escapes.
        .when(SqlTemplate.RETYPE, ".* -> BLOB", retyping("encode({column}::VARCHAR)"))
        // Only text refuses to take 5 for true.
        .when(SqlTemplate.RETYPE, ".* -> BOOLEAN", retyping("{column}::VARCHAR::BOOLEAN"))
        .when(SqlTemplate.OBSTACLES, "RENAME_COLUMN", VIEWS)
        .set(SqlTemplate.DEPENDENTS, CONSTRAINTS)
        // No statement drops a constraint, but a copy has none.
        .set(SqlTemplate.DROP_KEY, "CREATE OR REPLACE TABLE {table} AS FROM {table}")
        .set(
            SqlTemplate.HAS_SCHEMA,
            "SELECT 1 FROM duckdb_schemas() WHERE database_name = current_database() AND lower(schema_name) = lower(?)");
  }

  private static String retyping(String value) {
    return "ALTER TABLE {table} ALTER COLUMN {column} TYPE {type} USING " + value;
  }
}
