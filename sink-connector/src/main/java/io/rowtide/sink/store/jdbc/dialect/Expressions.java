package io.rowtide.sink.store.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import java.util.List;

/** An engine's names, values and conditions. Names are passed unquoted. */
public interface Expressions {
  /** The condition that every row meets. */
  String ALWAYS = "1 = 1";

  String quote(String identifier);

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
