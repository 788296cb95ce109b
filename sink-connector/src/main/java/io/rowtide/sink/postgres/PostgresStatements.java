package io.rowtide.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.dialect.Statements;
import io.rowtide.sink.dialect.Table;
import java.util.List;

/** PostgreSQL's SQL. Key columns are set like any other, since 1.00 matches the key 1.0. */
final class PostgresStatements implements Statements {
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

  /** It has no join, and so no plan that statistics could spoil. */
  @Override
  public String upsert(TableId table, List<String> columns, List<String> key, String rows) {
    return "INSERT INTO %1$s AS m (%2$s) SELECT %2$s FROM %3$s AS s ON CONFLICT (%4$s) DO UPDATE SET %5$s"
        .formatted(
            quote(table), quote(columns), rows, quote(key), each(columns, "%1$s = excluded.%1$s"));
  }

  @Override
  public String merge(TableId table, List<String> columns, List<String> key, String rows) {
    if (version < FIRST_WITH_MERGE) {
      return upsert(table, columns, key, rows);
    }
    return "MERGE INTO %s AS m USING %s AS s ON %s WHEN MATCHED THEN UPDATE SET %s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
        .formatted(
            quote(table), rows, match(key), assign(columns), quote(columns), each(columns, "s.%s"));
  }

  @Override
  public String update(TableId table, List<String> columns, List<String> key, String rows) {
    return "UPDATE %s AS m SET %s FROM %s AS s WHERE %s"
        .formatted(quote(table), assign(columns), rows, match(key));
  }

  @Override
  public String delete(TableId table, List<String> key, String rows) {
    return "DELETE FROM %s AS m USING %s AS s WHERE %s".formatted(quote(table), rows, match(key));
  }

  @Override
  public String retype(TableId table, String column, String type) {
    return "ALTER TABLE %1$s ALTER COLUMN %2$s TYPE %3$s USING %2$s::%3$s"
        .formatted(quote(table), quote(column), type);
  }

  @Override
  public String allowNull(TableId table, String column) {
    return "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL".formatted(quote(table), quote(column));
  }

  @Override
  public String dropKey(TableId table, Table.Key key) {
    return "ALTER TABLE %s DROP CONSTRAINT %s".formatted(quote(table), quote(key.name()));
  }

  private String assign(List<String> columns) {
    return each(columns, "%1$s = s.%1$s");
  }

  private String match(List<String> key) {
    return key.stream()
        .map(this::quote)
        .map("m.%1$s = s.%1$s"::formatted)
        .collect(joining(" AND "));
  }

  private String each(List<String> columns, String format) {
    return columns.stream().map(this::quote).map(format::formatted).collect(joining(", "));
  }
}
