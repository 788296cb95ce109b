package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.CommonStatements;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** DuckDB's SQL. */
final class DuckDbStatements extends CommonStatements {
  private final Database database;
  private final String catalog;

  DuckDbStatements(Database database, String catalog) {
    this.database = database;
    this.catalog = catalog;
  }

  @Override
  public String quote(String identifier) {
    return database.quote(identifier);
  }

  /** Two parts are ambiguous where a schema is named like the file. */
  @Override
  public String quote(TableId table) {
    return quote(catalog) + "." + super.quote(table);
  }

  /** Setting a column of the key would delete the row and insert it again. */
  @Override
  protected List<String> assigned(List<String> columns, List<String> key) {
    return columns.stream().filter(column -> !key.contains(column)).toList();
  }

  /** An update leaves 1 day where it is given 24 hours. Setting the key writes the row anew. */
  @Override
  public Optional<String> rewriteEquals(
      TargetTable table, List<String> columns, List<String> key, String rows, String condition) {
    List<String> differences = new ArrayList<>();
    for (String column : assigned(columns, key)) {
      if (Objects.requireNonNull(table.columns().get(column)).type().equals("INTERVAL")) {
        differences.add("m.%1$s::VARCHAR <> s.%1$s::VARCHAR".formatted(quote(column)));
      }
    }
    if (differences.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "UPDATE %s AS m SET %s FROM %s AS s WHERE %s AND %s AND (%s)"
            .formatted(
                quote(table.id()),
                each(columns, "%1$s = s.%1$s"),
                rows,
                match("m", key),
                condition,
                String.join(" OR ", differences)));
  }

  /** As bytes, since 1 day equals 24 hours, and text may have a collation. */
  @Override
  public String identical(String column, String type) {
    return "encode(m.%1$s::VARCHAR) IS NOT DISTINCT FROM encode(s.%1$s::VARCHAR)"
        .formatted(quote(column));
  }

  /** A cast from text to bytes would take backslashes for escapes. */
  @Override
  protected String convert(String column, String type) {
    return (type.equals("BLOB") ? "encode(%1$s::VARCHAR)" : "%s::%s").formatted(column, type);
  }

  /** No statement drops a constraint, but a copy has none. */
  @Override
  public String dropKey(TableId table, TargetTable.Key key) {
    return "CREATE OR REPLACE TABLE %1$s AS FROM %1$s".formatted(quote(table));
  }

  @Override
  public boolean keyHindersAlter() {
    return true;
  }
}
