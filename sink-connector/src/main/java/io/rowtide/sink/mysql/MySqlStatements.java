package io.rowtide.sink.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.dialect.Statements;
import io.rowtide.sink.dialect.Table;
import java.util.List;
import java.util.Objects;

/**
 * MySQL's SQL. Each join starts from the staged rows, so that it visits and locks only their keys
 * whatever the statistics say.
 */
final class MySqlStatements implements Statements {
  private final Database database;
  private final ServerTraits server;

  MySqlStatements(Database database, ServerTraits server) {
    this.database = database;
    this.server = server;
  }

  @Override
  public String quote(String identifier) {
    return database.quote(identifier);
  }

  /** ON DUPLICATE KEY matches on any unique index, and would overwrite a row of another key. */
  @Override
  public List<String> upsert(Table table, List<String> columns, List<String> key, String rows) {
    if (table.keys().size() > 1) {
      return merge(table, columns, key, rows);
    }
    return List.of(
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s AS s ON DUPLICATE KEY UPDATE %4$s"
            .formatted(quote(table.id()), quote(columns), rows, assign(table.id(), columns, key)));
  }

  /** IS NULL would also be true of a zero date in the key. */
  @Override
  public List<String> merge(Table table, List<String> columns, List<String> key, String rows) {
    String mirror = quote(table.id());
    return List.of(
        update(table.id(), columns, key, rows),
        "INSERT INTO %s (%s) SELECT %s FROM %s AS s LEFT JOIN %s AS m ON %s WHERE m.%s <=> NULL"
            .formatted(
                mirror,
                quote(columns),
                each(columns, "s.%s"),
                rows,
                mirror,
                match("m", key),
                quote(key.get(0))));
  }

  @Override
  public String update(TableId table, List<String> columns, List<String> key, String rows) {
    return "UPDATE %s SET %s".formatted(join(table, key, rows), assign(table, columns, key));
  }

  @Override
  public String delete(TableId table, List<String> key, String rows) {
    return "DELETE %s FROM %s".formatted(quote(table), join(table, key, rows));
  }

  @Override
  public String retype(TableId table, String column, String type) {
    return "ALTER TABLE %s MODIFY %s %s".formatted(quote(table), quote(column), type);
  }

  @Override
  public String allowNull(Table table, String column) {
    return retype(
        table.id(), column, Objects.requireNonNull(table.columns().get(column)).type() + " NULL");
  }

  @Override
  public String dropKey(TableId table, Table.Key key) {
    return "ALTER TABLE %s DROP PRIMARY KEY".formatted(quote(table));
  }

  /** Transactions, long keys and exact text, whatever the server's defaults are. */
  @Override
  public String tableOptions() {
    return " ENGINE=InnoDB ROW_FORMAT=DYNAMIC COLLATE=" + server.collation();
  }

  @Override
  public String literal(String text) {
    return Statements.super.literal(text.replace("\\", "\\\\"));
  }

  /** The mirror has no alias: DELETE finds one only if the connection has a current database. */
  private String join(TableId table, List<String> key, String rows) {
    return "%s AS s STRAIGHT_JOIN %s ON %s".formatted(rows, quote(table), match(quote(table), key));
  }

  private String assign(TableId table, List<String> columns, List<String> key) {
    return columns.stream()
        .filter(column -> !key.contains(column))
        .map(column -> quote(table) + "." + quote(column) + " = s." + quote(column))
        .collect(joining(", "));
  }
}
