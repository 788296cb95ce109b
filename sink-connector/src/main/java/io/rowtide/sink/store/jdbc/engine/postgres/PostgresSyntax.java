package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.SqlTemplate;
import java.util.Set;

/** How PostgreSQL's SQL differs from the usual. */
final class PostgresSyntax {
  static final NamingRules NAMES =
      new NamingRules(
          63,
          Set.of(NamingRules.Rule.COUNTS_BYTES),
          Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"));

  /** The OID of a schema's table, or NULL. */
  static final String OID = "to_regclass(format('%I.%I', ?::text, ?::text))";

  private static final int FIRST_WITH_MERGE = 15;

  /** Types whose equal values have one text, and which are compared much faster than printed. */
  private static final String EXACT =
      "smallint|integer|bigint|boolean|uuid|bytea|date|timestamp[ (].*zone|numeric\\(\\d+,\\d+\\)";

  /** A type that has its schema before it, and is no array. */
  private static final String QUALIFIED = ".+\\.[^\\[]+";

  /** A foreign key has triggers on both of its tables, and only those are indexed by either. */
  private static final String CASCADING_KEYS =
      """
      SELECT DISTINCT n.nspname, c.relname, k.conname
      FROM pg_trigger t JOIN pg_constraint k ON k.oid = t.tgconstraint
        JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE t.tgrelid = %s AND k.contype = 'f' AND k.conparentid = 0
        AND (k.confdeltype NOT IN ('a', 'r') OR k.confupdtype NOT IN ('a', 'r'))"""
          .formatted(OID);

  /** Indexes and constraints are rebuilt. A view is a rule, and is better known by its own name. */
  private static final String FIXING_A_TYPE =
      """
      SELECT 'the ' || CASE WHEN r.rulename = '_RETURN'
          THEN pg_describe_object('pg_class'::regclass, r.ev_class, 0)
        WHEN g.adnum IS NOT NULL
          THEN 'generated ' || pg_describe_object('pg_class'::regclass, g.adrelid, g.adnum)
        ELSE pg_describe_object(d.classid, d.objid, d.objsubid) END
      FROM pg_depend d JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
        LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
        LEFT JOIN pg_attrdef g ON d.classid = 'pg_attrdef'::regclass AND g.oid = d.objid
      WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = %s AND a.attname = ?
        AND (d.objsubid <> 0 OR d.deptype = 'n' AND d.classid <> 'pg_constraint'::regclass)"""
          .formatted(OID);

  private static final String UNWRITABLE_TABLE =
      """
      SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
        unnest(ARRAY['SELECT', 'INSERT', 'UPDATE']) AS privilege
      WHERE n.nspname = ? AND c.relname = ? AND NOT has_table_privilege(c.oid, privilege)""";

  private PostgresSyntax() {}

  static SqlSyntax of(int version) {
    SqlSyntax syntax =
        new SqlSyntax(
                NAMES,
                SqlFeature.ASSIGNS_KEY,
                SqlFeature.FINGERPRINT_SHOWS_TRUNCATES,
                SqlFeature.SCANS_FOR_FIRST_ROW)
            .sourceNames(PostgresDatabase.ENGINE)
            // It has no join, and so no plan that statistics could spoil.
            .set(SqlTemplate.UPSERT, SqlSyntax.ON_CONFLICT)
            // Staged rows have no statistics, and a hash join would read the mirror for each page.
            .set(
                SqlTemplate.PREFER_LOOKUPS,
                "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL enable_nestloop = on; SET LOCAL jit = off")
            .set(
                SqlTemplate.PREFER_SCANS,
                "SET LOCAL enable_nestloop = off; SET LOCAL enable_mergejoin = off; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL jit = off")
            // Not every type has an equality, and some take 1.0 for 1.00.
            .set(
                SqlTemplate.IDENTICAL,
                "{left}::text COLLATE \"C\" IS NOT DISTINCT FROM {right}::{type}::text")
            .when(SqlTemplate.IDENTICAL, EXACT, "{left} IS NOT DISTINCT FROM {right}::{type}")
            .set(
                SqlTemplate.MERGE_JSON,
                "jsonb_strip_nulls(coalesce({left}::jsonb, '{}') || {right}::jsonb)::json")
            .set(
                SqlTemplate.CONTAINS_JSON,
                "coalesce({left}::jsonb, '{}') @> coalesce({right}::jsonb, '{}')")
            // An extension's operators lie beside its types, where the search path may not lead.
            .when(SqlTemplate.KEY_EQUALS, QUALIFIED, "{left} OPERATOR({typeSchema}.=) {right}")
            .when(SqlTemplate.IS_LATEST, QUALIFIED, SqlSyntax.NONE_LATER)
            .set(SqlTemplate.LOCK_DEFINITION, "LOCK TABLE {table} IN SHARE UPDATE EXCLUSIVE MODE")
            // A name would be the schema's, and stay taken by a mirror that has been renamed.
            .set(SqlTemplate.INDEX_SHARDS, "CREATE INDEX ON {table} ({column})")
            .set(SqlTemplate.INDEX_FLAGGED, "CREATE INDEX ON {table} ({key}) WHERE {column}")
            .when(
                SqlTemplate.STORE_UNCOMPRESSED,
                "text|character varying.*",
                "ALTER TABLE {table} ALTER COLUMN {column} SET STORAGE EXTERNAL")
            .set(SqlTemplate.RETYPE, retyping("{column}::{type}"))
            // A cast from text to bytes would take backslashes for escapes.
            .when(SqlTemplate.RETYPE, ".* -> bytea", retyping("convert_to({column}::text, 'UTF8')"))
            // Only text refuses to take 5 for true, and only integer has a cast from boolean.
            .when(SqlTemplate.RETYPE, ".* -> boolean", retyping("{column}::text::boolean"))
            .when(SqlTemplate.RETYPE, "boolean -> (small|big)int", retyping("{column}::integer"))
            .set(
                SqlTemplate.WIDEN, "ALTER TABLE {table} ALTER COLUMN {column} TYPE {type}{clauses}")
            .when(SqlTemplate.OBSTACLES, "WIDEN_COLUMN", FIXING_A_TYPE)
            .set(SqlTemplate.HAS_SCHEMA, "SELECT 1 FROM pg_namespace WHERE nspname = ?")
            .set(SqlTemplate.CASCADES, CASCADING_KEYS)
            .set(
                SqlTemplate.CAPTURE_OBJECTS,
                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = "
                    + OID)
            .set(SqlTemplate.LACKS_TABLE_PRIVILEGES, UNWRITABLE_TABLE);
    return version < FIRST_WITH_MERGE
        ? syntax.set(SqlTemplate.MERGE, SqlSyntax.ON_CONFLICT)
        : syntax;
  }

  private static String retyping(String value) {
    return "ALTER TABLE {table} ALTER COLUMN {column} TYPE {type} USING " + value;
  }
}
