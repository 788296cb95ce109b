package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.SqlTemplate;
import java.util.EnumSet;
import java.util.Set;

/**
 * How MySQL's SQL differs from the usual. Each join starts from the staged rows, so that it visits
 * and locks only their keys whatever the statistics say.
 */
final class MySqlSyntax {
  private static final int LONGEST_NAME = 64;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id");

  private static final String NUMBER_OR_TIME =
      "((tiny|small|medium|big)?int|decimal|float|double|date|time)";

  /** Until a new table has statistics, MySQL would rather scan it than look up part of its key. */
  private static final String JOINED_UPDATE =
      "UPDATE /*+ INDEX(m) */ {rows} AS s STRAIGHT_JOIN {table} AS m ON {match} SET {set} WHERE ";

  /** IS NULL would also be true of a zero date in the key. */
  private static final String INSERT_MISSING =
      "INSERT INTO {table} ({columns}) SELECT {values} FROM {rows} AS s LEFT JOIN {table} AS m ON {match} WHERE m.{firstKey} <=> NULL";

  private static final String CASCADING_KEYS =
      """
      SELECT constraint_schema, table_name, constraint_name
      FROM information_schema.referential_constraints WHERE %s = ? AND %s = ?
        AND (delete_rule NOT IN ('RESTRICT', 'NO ACTION') OR update_rule NOT IN ('RESTRICT', 'NO ACTION'))""";

  /** A view goes by names, and its definition has each of them in full. */
  private static final String VIEWS =
      """
      SELECT CONCAT('the view ', table_schema, '.', table_name) FROM information_schema.views
      WHERE LOCATE(CONCAT('`', ?, '`.`', ?, '`'), view_definition) > 0
        AND LOCATE(CONCAT('.`', ?, '`'), view_definition) > 0""";

  private static final String FOREIGN_KEYS =
      """
      SELECT CONCAT('the foreign key ', constraint_name, ' of ', table_schema, '.', table_name)
      FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL
        AND %1$stable_schema = ? AND %1$stable_name = ? AND %1$scolumn_name = ?""";

  private static final String GENERATED_COLUMNS =
      """
      SELECT CONCAT('the generated column ', column_name) FROM information_schema.columns
      WHERE table_schema = ? AND table_name = ?
        AND LOCATE(CONCAT('`', ?, '`'), generation_expression) > 0""";

  private static final String CHECKS =
      """
      SELECT CONCAT('the check ', t.constraint_name) FROM information_schema.table_constraints t
        JOIN information_schema.check_constraints c USING (constraint_schema, constraint_name)
      WHERE t.table_schema = ? AND t.table_name = ? AND LOCATE(CONCAT('`', ?, '`'), check_clause) > 0""";

  private MySqlSyntax() {}

  /** Takes whether the server refuses a table that has no primary key. */
  static SqlSyntax of(MySqlServerTraits server, boolean demandsKeys) {
    // Transactions, long keys and exact text, whatever the server's defaults are.
    String options = " ENGINE=InnoDB ROW_FORMAT=DYNAMIC COLLATE=" + server.collation();
    SqlSyntax syntax =
        new SqlSyntax(
                names(server),
                SqlFeature.UPSERT_MATCHES_ANY_KEY,
                SqlFeature.ALTERS_AT_ONCE,
                SqlFeature.DATABASE_IS_SCHEMA)
            .sourceNames(MySqlDatabase.MYSQL, MySqlDatabase.MARIADB)
            .escape("\\\\", "$0$0")
            .transactionalWords(
                "SELECT", "INSERT", "UPDATE", "DELETE", "REPLACE", "WITH", "CALL", "DO", "SET")
            .set(SqlTemplate.ASSIGNMENT, "{mirror}.{column} = {value}")
            .set(SqlTemplate.UPDATE, JOINED_UPDATE + "{condition}")
            .set(SqlTemplate.MERGE, JOINED_UPDATE + "TRUE", INSERT_MISSING)
            // Where the mirror has no alias, the rows' is not s, which could be the mirror's name.
            .set(
                SqlTemplate.UPSERT,
                "INSERT INTO {table} ({columns}) SELECT {columns} FROM {rows} AS _rowtide_stage ON DUPLICATE KEY UPDATE {set _rowtide_stage}")
            // DELETE finds a mirror's alias only if the connection has a current database.
            .set(
                SqlTemplate.DELETE,
                "DELETE {table} FROM {rows} AS _rowtide_stage STRAIGHT_JOIN {table} ON {match _rowtide_stage}")
            .set(SqlTemplate.STAGING_TABLE, "{schema}.`_rowtide_stage`")
            // TRUNCATE would commit. Managed servers demand a key even of a temporary table.
            .set(
                SqlTemplate.CREATE_STAGING_TABLE,
                "DROP TEMPORARY TABLE IF EXISTS {rows}",
                "CREATE TEMPORARY TABLE {rows} ({definitions}, PRIMARY KEY ({key}))" + options)
            // Bytes, whatever the collation. A float's text has only some of its digits.
            .set(SqlTemplate.IDENTICAL, "CAST({left} AS BINARY) <=> CAST({right} AS BINARY)")
            .when(SqlTemplate.IDENTICAL, NUMBER_OR_TIME + ".*", "{left} <=> {right}")
            .set(SqlTemplate.AS_TEXT, "CAST({value} AS CHAR)")
            .when(
                SqlTemplate.AS_TEXT,
                "(bit|(var)?binary|\\w*blob|geom|point|line|poly|multi|vector).*",
                "HEX({value})")
            .set(
                SqlTemplate.INVALID_DATE,
                "YEAR({value}) > 0 AND DAYOFMONTH({value}) NOT BETWEEN 1 AND COALESCE(DAYOFMONTH(LAST_DAY({value})), 0)")
            .set(SqlTemplate.TABLE_OPTIONS, options)
            // With the flag first, the server could look each staged row up by that alone.
            .set(SqlTemplate.INDEX_FLAGGED, "ALTER TABLE {table} ADD INDEX ({key}, {column})")
            .set(SqlTemplate.RETYPE, "ALTER TABLE {table} MODIFY {column} {type}")
            .set(SqlTemplate.ALLOW_NULL, "ALTER TABLE {table} MODIFY {column} {type} NULL{clauses}")
            .set(SqlTemplate.WIDEN, "ALTER TABLE {table} MODIFY {column} {type}{clauses}")
            .when(SqlTemplate.OBSTACLES, "RENAME_COLUMN", VIEWS)
            .set(
                SqlTemplate.DEPENDENTS,
                FOREIGN_KEYS.formatted(""),
                FOREIGN_KEYS.formatted("referenced_"),
                GENERATED_COLUMNS,
                CHECKS)
            .set(SqlTemplate.DROP_KEY, "ALTER TABLE {table} DROP PRIMARY KEY")
            .when(
                SqlTemplate.MAKE_TRANSACTIONAL,
                "CREATE TABLE(?!.*\n\\) ENGINE=InnoDB).*",
                "ALTER TABLE {table} ENGINE=InnoDB")
            .set(SqlTemplate.CURRENT_SCHEMA, "SELECT DATABASE()")
            .set(SqlTemplate.CASCADES, CASCADING_KEYS.formatted("constraint_schema", "table_name"))
            .set(
                SqlTemplate.COSTLY_CASCADES,
                CASCADING_KEYS.formatted("unique_constraint_schema", "referenced_table_name"))
            .set(
                SqlTemplate.CAPTURE_OBJECTS,
                "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?");
    return demandsKeys
        ? syntax.set(SqlTemplate.STAND_IN_KEY, "bigint AUTO_INCREMENT PRIMARY KEY")
        : syntax;
  }

  private static NamingRules names(MySqlServerTraits server) {
    Set<NamingRules.Rule> rules = EnumSet.of(NamingRules.Rule.CASELESS_COLUMNS);
    if (server.caselessTables()) {
      rules.add(NamingRules.Rule.CASELESS_TABLES);
    }
    return new NamingRules(LONGEST_NAME, rules, SYSTEM_COLUMNS);
  }
}
