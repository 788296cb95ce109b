package io.rowtide.sink.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The SQL that differs between engines. Names are passed unquoted. {@code rows} is a staged
 * relation, which each statement must mention exactly once.
 */
public interface Statements {
  /** The condition that every row meets. */
  String ALWAYS = "1 = 1";

  String quote(String identifier);

  /** The statements for one mirror. Ask for them before any that joins, writes or alters it. */
  default Statements about(Table mirror) {
    return this;
  }

  /** The engine's best way to insert or replace rows, matching on the key alone. */
  List<String> upsert(Table table, List<String> columns, List<String> key, String rows);

  /** The same by a join: MERGE, where the server has it. */
  List<String> merge(Table table, List<String> columns, List<String> key, String rows);

  /**
   * Sets columns of the rows that match on the key and meet a condition. That and the values are
   * expressions over the mirror, {@code m}, and the staged row, {@code s}.
   */
  String update(
      TableId table, Map<String, String> values, List<String> key, String rows, String condition);

  /** What must follow those three, if the engine leaves a cell whose new value compares equal. */
  default Optional<String> rewriteEquals(
      Table table, List<String> columns, List<String> key, String rows, String condition) {
    return Optional.empty();
  }

  String delete(TableId table, List<String> key, String rows);

  /** The condition that {@code m} and {@code s} have one value in a column, not just equal ones. */
  String identical(String column, String type);

  /** A value as text that tells it from all others, once it has a mirror column's type. */
  default String text(String value, String type) {
    return "CAST(CAST(%s AS %s) AS VARCHAR)".formatted(value, type);
  }

  /** A flat JSON object, which may be NULL, with the members of another. A null removes one. */
  default String mergeJson(String object, String patch) {
    return "json_merge_patch(coalesce(%s, '{}'), %s)".formatted(object, patch);
  }

  /** The condition that one flat JSON object has every member of another. Either may be NULL. */
  default String containsJson(String object, String part) {
    return "json_contains(coalesce(%s, '{}'), coalesce(%s, '{}'))".formatted(object, part);
  }

  /** An index that finds a key's one flagged row among many, if the engine gains by one. */
  default Optional<String> indexFlagged(TableId table, List<String> key, String flag) {
    return Optional.empty();
  }

  /** Whether a statement that begins with this word may commit the transaction that it is in. */
  default boolean mayCommit(String firstWord) {
    return false;
  }

  /** The type of a self-filling key, if the server refuses a table that has none. */
  default Optional<String> standInKey() {
    return Optional.empty();
  }

  /** Several ALTER TABLE statements as one, if the server may refuse what lies between them. */
  default List<String> atOnce(TableId table, List<String> alterations) {
    return alterations;
  }

  String retype(TableId table, String column, String type);

  String allowNull(Table table, String column);

  String dropKey(TableId table, Table.Key key);

  /** Whether the key must go before one of its columns is retyped, or any is dropped. */
  default boolean keyHindersAlter() {
    return false;
  }

  /** The same for retyping alone. */
  default boolean keyHindersRetype() {
    return keyHindersAlter();
  }

  /** The constraint, given its columns in order, each with its type. */
  default String primaryKey(Map<String, String> types) {
    return "PRIMARY KEY (" + quote(List.copyOf(types.keySet())) + ")";
  }

  default List<String> addKey(TableId table, Map<String, String> types) {
    return List.of("ALTER TABLE " + quote(table) + " ADD " + primaryKey(types));
  }

  default String addColumn(TableId table, String definition) {
    return "ALTER TABLE " + quote(table) + " ADD COLUMN " + definition;
  }

  default String renameColumn(TableId table, String from, String to) {
    return "ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(quote(table), quote(from), quote(to));
  }

  /** The engine's word for text, varchar(n) or boolean in the ledger. */
  default String ledgerType(String standard) {
    return standard;
  }

  /** A boolean as a value. It is no condition. */
  default String flag(boolean value) {
    return value ? "TRUE" : "FALSE";
  }

  /** A condition as such a value. */
  default String flagOf(String condition) {
    return "(" + condition + ")";
  }

  /** The condition that a flag has a value, where NULL counts as false. */
  default String is(String flag, boolean value) {
    return "coalesce(%s, %s) = %s".formatted(flag, flag(false), flag(value));
  }

  /** The present instant. */
  default String now() {
    return "CURRENT_TIMESTAMP";
  }

  /** A query with one row if any meets the condition. */
  default String firstRow(TableId table, String condition) {
    return "SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(quote(table), condition);
  }

  /** The condition that a row of a table with no alias is its key's last, by a column. */
  default String isLatest(TableId table, List<String> key, String order) {
    return "(%1$s, %3$s) IN (SELECT %1$s, max(%3$s) FROM %2$s AS s GROUP BY %1$s)"
        .formatted(quote(key), quote(table), order);
  }

  /** What follows the columns in CREATE TABLE. */
  default String tableOptions() {
    return "";
  }

  default String quote(TableId table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  default String quote(List<String> columns) {
    return each(columns, "%s");
  }

  /** A list, in which the format is filled with each quoted column. */
  default String each(List<String> columns, String format) {
    return columns.stream().map(this::quote).map(format::formatted).collect(joining(", "));
  }

  /** The values that give each column the staged row's. */
  default Map<String, String> staged(List<String> columns) {
    return staged("s", columns);
  }

  default Map<String, String> staged(String rows, List<String> columns) {
    Map<String, String> values = new LinkedHashMap<>();
    columns.forEach(column -> values.put(column, rows + "." + quote(column)));
    return values;
  }

  /** Adds a row for each of a relation's, in which the staged rows are {@code s}. */
  default String insert(TableId table, Map<String, String> values, String from) {
    return "INSERT INTO %s (%s) SELECT %s FROM %s"
        .formatted(
            quote(table),
            quote(List.copyOf(values.keySet())),
            String.join(", ", values.values()),
            from);
  }

  /** The condition that joins a mirror to the staged rows, whose alias is {@code s}. */
  default String match(String mirror, List<String> key) {
    return match(mirror, "s", key);
  }

  default String match(String mirror, String rows, List<String> key) {
    return key.stream()
        .map(this::quote)
        .map(column -> mirror + "." + column + " = " + rows + "." + column)
        .collect(joining(" AND "));
  }

  /** For SQL that a message offers. What the sink runs itself binds its values. */
  default String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
