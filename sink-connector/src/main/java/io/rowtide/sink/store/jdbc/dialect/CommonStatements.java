package io.rowtide.sink.store.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.TargetTable;
import java.util.List;
import java.util.Map;

/** The forms that several engines share. The mirror's alias is {@code m}. */
public abstract class CommonStatements implements Statements {
  /** The columns that a write sets in a row which exists. */
  protected abstract List<String> assigned(List<String> columns, List<String> key);

  /** An expression that gives a column's values another type. */
  protected abstract String convert(String quotedColumn, String type);

  @Override
  public List<String> upsert(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    return List.of(
        "INSERT INTO %1$s AS m (%2$s) SELECT %2$s FROM %3$s AS s ON CONFLICT (%4$s) DO UPDATE SET %5$s"
            .formatted(
                quote(table.id()),
                quote(columns),
                rows,
                quote(key),
                each(assigned(columns, key), "%1$s = excluded.%1$s")));
  }

  @Override
  public List<String> merge(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    return List.of(
        "MERGE INTO %s AS m USING %s AS s ON %s WHEN MATCHED THEN UPDATE SET %s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
            .formatted(
                quote(table.id()),
                rows,
                match("m", key),
                assign(staged(columns), key),
                quote(columns),
                each(columns, "s.%s")));
  }

  @Override
  public String update(
      TableId table, Map<String, String> values, List<String> key, String rows, String condition) {
    return "UPDATE %s AS m SET %s FROM %s AS s WHERE %s AND %s"
        .formatted(quote(table), assign(values, key), rows, match("m", key), condition);
  }

  @Override
  public String delete(TableId table, List<String> key, String rows) {
    return "DELETE FROM %s AS m USING %s AS s WHERE %s"
        .formatted(quote(table), rows, match("m", key));
  }

  @Override
  public String retype(TableId table, String column, String type) {
    return "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %s"
        .formatted(quote(table), quote(column), type, convert(quote(column), type));
  }

  @Override
  public String allowNull(TargetTable table, String column) {
    return "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL"
        .formatted(quote(table.id()), quote(column));
  }

  private String assign(Map<String, String> values, List<String> key) {
    return assigned(List.copyOf(values.keySet()), key).stream()
        .map(column -> quote(column) + " = " + values.get(column))
        .collect(joining(", "));
  }
}
