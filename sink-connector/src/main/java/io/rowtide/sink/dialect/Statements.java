package io.rowtide.sink.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.util.List;

/**
 * The SQL that differs between engines. Names are passed unquoted. {@code rows} is a staged
 * relation, which a statement must mention exactly once.
 */
public interface Statements {
  String quote(String identifier);

  /** The engine's best way to insert or replace rows, matching on the key alone. */
  String upsert(TableId table, List<String> columns, List<String> key, String rows);

  /** The same by MERGE, where the server has it. */
  String merge(TableId table, List<String> columns, List<String> key, String rows);

  /** Sets the columns of those rows that exist. */
  String update(TableId table, List<String> columns, List<String> key, String rows);

  String delete(TableId table, List<String> key, String rows);

  String retype(TableId table, String column, String type);

  String allowNull(TableId table, String column);

  String dropKey(TableId table, Table.Key key);

  default String quote(TableId table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  default String quote(List<String> columns) {
    return columns.stream().map(this::quote).collect(joining(", "));
  }

  /** For SQL that a message offers. What the sink runs itself binds its values. */
  default String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
