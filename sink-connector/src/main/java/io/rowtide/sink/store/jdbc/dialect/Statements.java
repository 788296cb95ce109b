package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.TargetTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The SQL that differs between engines; here, what reads and writes rows. {@code rows} is a staged
 * relation, which each statement must mention exactly once.
 */
public interface Statements extends Definitions {
  /** The statements for one mirror. Ask for them before any that joins, writes or alters it. */
  default Statements about(TargetTable mirror) {
    return this;
  }

  /** The engine's best way to insert or replace rows, matching on the key alone. */
  List<String> upsert(TargetTable table, List<String> columns, List<String> key, String rows);

  /** The same by a join: MERGE, where the server has it. */
  List<String> merge(TargetTable table, List<String> columns, List<String> key, String rows);

  /**
   * Sets columns of the rows that match on the key and meet a condition. That and the values are
   * expressions over the mirror, {@code m}, and the staged row, {@code s}.
   */
  String update(
      TableId table, Map<String, String> values, List<String> key, String rows, String condition);

  /** What must follow those three, if the engine leaves a cell whose new value compares equal. */
  default Optional<String> rewriteEquals(
      TargetTable table, List<String> columns, List<String> key, String rows, String condition) {
    return Optional.empty();
  }

  String delete(TableId table, List<String> key, String rows);

  /** Whether a statement that begins with this word may commit the transaction that it is in. */
  default boolean mayCommit(String firstWord) {
    return false;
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
}
