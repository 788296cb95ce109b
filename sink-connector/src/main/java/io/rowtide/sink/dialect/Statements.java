package io.rowtide.sink.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Optional;

/**
 * The SQL that differs between engines. Names are passed unquoted. {@code rows} is a staged
 * relation, which each statement must mention exactly once.
 */
public interface Statements {
  String quote(String identifier);

  /** The engine's best way to insert or replace rows, matching on the key alone. */
  List<String> upsert(Table table, List<String> columns, List<String> key, String rows);

  /** The same by a join: MERGE, where the server has it. */
  List<String> merge(Table table, List<String> columns, List<String> key, String rows);

  /** Sets the columns of those rows that exist. */
  String update(TableId table, List<String> columns, List<String> key, String rows);

  /** What must follow those three, if the engine leaves a cell whose new value compares equal. */
  default Optional<String> rewriteEquals(
      Table table, List<String> columns, List<String> key, String rows) {
    return Optional.empty();
  }

  String delete(TableId table, List<String> key, String rows);

  String retype(TableId table, String column, String type);

  String allowNull(Table table, String column);

  String dropKey(TableId table, Table.Key key);

  /** Whether the key must go before one of its columns is retyped, or any is dropped. */
  default boolean keyHindersAlter() {
    return false;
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

  /** The condition that joins a mirror to the staged rows, whose alias is {@code s}. */
  default String match(String mirror, List<String> key) {
    return key.stream()
        .map(this::quote)
        .map(column -> mirror + "." + column + " = s." + column)
        .collect(joining(" AND "));
  }

  /** For SQL that a message offers. What the sink runs itself binds its values. */
  default String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
