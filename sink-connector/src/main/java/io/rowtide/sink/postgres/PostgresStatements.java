package io.rowtide.sink.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.dialect.CommonStatements;
import io.rowtide.sink.dialect.Table;
import java.util.List;

/** PostgreSQL's SQL. Its upsert has no join, and so no plan that statistics could spoil. */
final class PostgresStatements extends CommonStatements {
  private static final int FIRST_WITH_MERGE = 15;

  private final Database database;
  private final int version;

  PostgresStatements(Database database, int version) {
    this.database = database;
    this.version = version;
  }

  @Override
  public String quote(String identifier) {
    return database.quote(identifier);
  }

  /** Key columns are set like any other, since 1.00 matches the key 1.0. */
  @Override
  protected List<String> assigned(List<String> columns, List<String> key) {
    return columns;
  }

  /** A cast from text to bytes would take backslashes for escapes. */
  @Override
  protected String convert(String column, String type) {
    return (type.equals("bytea") ? "convert_to(%1$s::text, 'UTF8')" : "%s::%s")
        .formatted(column, type);
  }

  @Override
  public List<String> merge(Table table, List<String> columns, List<String> key, String rows) {
    return version < FIRST_WITH_MERGE
        ? upsert(table, columns, key, rows)
        : super.merge(table, columns, key, rows);
  }

  @Override
  public String dropKey(TableId table, Table.Key key) {
    return "ALTER TABLE %s DROP CONSTRAINT %s".formatted(quote(table), quote(key.name()));
  }
}
