package io.rowtide.sink.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.dialect.CommonStatements;
import io.rowtide.sink.dialect.Table;
import java.util.List;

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

  /** A cast from text to bytes would take backslashes for escapes. */
  @Override
  protected String convert(String column, String type) {
    return (type.equals("BLOB") ? "encode(%1$s::VARCHAR)" : "%s::%s").formatted(column, type);
  }

  /** No statement drops a constraint, but a copy has none. */
  @Override
  public String dropKey(TableId table, Table.Key key) {
    return "CREATE OR REPLACE TABLE %1$s AS FROM %1$s".formatted(quote(table));
  }

  @Override
  public boolean keyHindersAlter() {
    return true;
  }
}
