package io.rowtide.sink.store.jdbc.dialect;

import java.util.List;

/**
 * The pieces of SQL that may differ between engines, each with its usual text. One that has no text
 * is left out, unless an engine gives it one in its {@link SqlSyntax}.
 *
 * <p>A name in braces is filled in: {@code {table}}, {@code {column}}, {@code {columns}} and {@code
 * {key}} are quoted, and {@code {rows}} is the staged relation, which a statement must mention
 * exactly once. {@code {match}} joins the mirror {@code m} to the staged rows {@code s} on the key,
 * and {@code {set}} assigns their values. {@code {match x}} and {@code {set x}} do the same for a
 * mirror with no alias and rows named {@code x}. Within single quotes, what is filled in is
 * escaped.
 */
public enum SqlTemplate {
  // Writing and reading rows.
  INSERT("INSERT INTO {table} ({columns}) SELECT {values} FROM {rows}"),
  UPDATE("UPDATE {table} AS m SET {set} FROM {rows} AS s WHERE {match} AND {condition}"),
  DELETE("DELETE FROM {table} AS m USING {rows} AS s WHERE {match}"),
  /** Inserts or replaces rows by a join. It may be several statements. */
  MERGE(
      "MERGE INTO {table} AS m USING {rows} AS s ON {match} WHEN MATCHED THEN UPDATE SET {set} WHEN NOT MATCHED THEN INSERT ({columns}) VALUES ({values})"),
  /** A better way than {@link #MERGE} to do the same. */
  UPSERT(),
  /** Wraps a {@code {statement}} that gives values to an identity column. */
  WITH_IDENTITIES(),
  /** One item of {@code {set}}. {@code {mirror}} is the table's alias, or else its name. */
  ASSIGNMENT("{column} = {value}"),
  FIRST_ROW("SELECT 1 FROM {table} WHERE {condition} LIMIT 1"),
  /**
   * The condition that a row of a table with no alias is its key's last, by a column. It may use a
   * {@code condition} that all rows of the keys in question meet.
   */
  IS_LATEST(
      "({key}, {column}) IN (SELECT {key}, max({column}) FROM {table} AS s WHERE {condition} GROUP BY {key})"),
  /** Makes this transaction's joins look each staged row up, where the server would not. */
  PREFER_LOOKUPS(),
  /** The reverse, for a join that reads only a short range of the mirror's keys. */
  PREFER_SCANS(),
  /** The name of the table in which a {@link JdbcBatchLoader} stages rows for a mirror. */
  STAGING_TABLE("_rowtide_stage_{digest}"),
  /** Makes that table exist and be empty, without committing. It may be several statements. */
  CREATE_STAGING_TABLE(
      "CREATE TEMPORARY TABLE IF NOT EXISTS {rows} ({definitions})", "DELETE FROM {rows}"),

  // Values and conditions. The first four may be chosen by the column's type.
  KEY_EQUALS("{left} = {right}"),
  /** The condition that two cells, which may be NULL, have one value and not just equal ones. */
  IDENTICAL("{left} IS NOT DISTINCT FROM {right}"),
  /** The condition that a cell differs, for a type whose updates skip a value that is equal. */
  EQUAL_BUT_CHANGED(),
  /** A value as text that tells it from all others. */
  AS_TEXT("CAST(CAST({value} AS {type}) AS VARCHAR)"),
  /** A flat JSON object, which may be NULL, with the members of another. A null removes one. */
  MERGE_JSON("json_merge_patch(coalesce({left}, '{}'), {right})"),
  /** The condition that one flat JSON object has every member of another. Either may be NULL. */
  CONTAINS_JSON("json_contains(coalesce({left}, '{}'), coalesce({right}, '{}'))"),
  /**
   * The condition that a date is of no calendar, if the engine can store one. Zero is not meant.
   */
  INVALID_DATE(),
  LITERAL("'{value}'"),
  NOW("CURRENT_TIMESTAMP"),

  // Defining tables.
  /** What follows the columns in CREATE TABLE. */
  TABLE_OPTIONS(""),
  PRIMARY_KEY("PRIMARY KEY ({key})"),
  /** The same for a key that is over {@link SqlSyntax#keyBytes}. */
  LONG_PRIMARY_KEY(),
  /** The type of a self-filling key, if the server refuses a table that has none. */
  STAND_IN_KEY(),
  /** An index that finds the one row of a key in which {@code {column}} is true. */
  INDEX_FLAGGED(),
  /** An index on the shard column of a mirror that has no key to begin with it. */
  INDEX_SHARDS("CREATE INDEX {quotedName} ON {table} ({column})"),
  /** Keeps other sessions from altering a table until this transaction ends. */
  LOCK_DEFINITION(),
  /** Spares a column's values compression. It is chosen by the column's type. */
  STORE_UNCOMPRESSED(),
  /** The engine's word for a ledger column's type. It may be chosen by the standard's word. */
  LEDGER_TYPE("{type}"),
  ADD_COLUMN("ALTER TABLE {table} ADD COLUMN {definition}"),
  RENAME_COLUMN("ALTER TABLE {table} RENAME COLUMN {column} TO {quotedName}"),
  /** It may be chosen by both types, written as {@code old -> new}. */
  RETYPE("ALTER TABLE {table} ALTER COLUMN {column} SET DATA TYPE {type}"),
  /**
   * A better way than {@link #RETYPE} to a wider type. It may have the column's {@code {clauses}}.
   */
  WIDEN(),
  ALLOW_NULL("ALTER TABLE {table} ALTER COLUMN {column} DROP NOT NULL"),
  /** What a column needs before {@link #ADD_KEY}, if that does not see to it. */
  FORBID_NULL(),
  ADD_KEY("ALTER TABLE {table} ADD {definition}"),
  DROP_KEY("ALTER TABLE {table} DROP CONSTRAINT {quotedName}"),
  /** What a table needs before a rollback undoes writes to it. It is chosen by the fingerprint. */
  MAKE_TRANSACTIONAL(),

  // Catalog queries. Two question marks take a table's schema and name; one takes it quoted.
  /** Where a table goes whose name has no schema, if the driver does not know. */
  CURRENT_SCHEMA(),
  /** Gives a value that is not NULL if the schema exists. */
  HAS_SCHEMA("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?"),
  /** The schema, table and name of each foreign key, from or to a table, that changes rows. */
  CASCADES(),
  /** More of those, which are too slow to look for each time. */
  COSTLY_CASCADES(),
  /**
   * Names each object of the user's that an alteration of a column is sure to fail on, or would
   * break unnoticed. It is chosen by the action, and a third question mark takes the column.
   */
  OBSTACLES(),
  /** The same for any object that may be why such an alteration has failed. */
  DEPENDENTS(),
  /** The replication slots and triggers through which Rowtide may be capturing a table. */
  CAPTURE_OBJECTS(),
  /** Gives a row if a table exists, and the user may not select, insert and update in it. */
  LACKS_TABLE_PRIVILEGES();

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
  private final List<String> usual;

  SqlTemplate(String... usual) {
    this.usual = List.of(usual);
  }

  List<String> usual() {
    return usual;
  }
}
