package io.rowtide.sink.store.jdbc.engine.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * MySQL's SQL. Each join starts from the staged rows, so that it visits and locks only their keys
 * whatever the statistics say.
 */
final class MySqlStatements implements Statements {
  /** DDL and much else commits, so it is these that are listed. */
  private static final Set<String> TRANSACTIONAL =
      Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "REPLACE", "WITH", "CALL", "DO", "SET");

  /** The staged rows' alias where the mirror has none, and might itself be named s. */
  private static final String STAGED = "_rowtide_stage";

  private final Database database;
  private final ServerTraits server;
  private final boolean demandsKeys;

  MySqlStatements(Database database, ServerTraits server, boolean demandsKeys) {
    this.demandsKeys = demandsKeys;
    this.database = database;
    this.server = server;
  }

  @Override
  public String quote(String identifier) {
    return database.quote(identifier);
  }

  /** ON DUPLICATE KEY matches on any unique index, and would overwrite a row of another key. */
  @Override
  public List<String> upsert(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    if (table.keys().size() > 1) {
      return merge(table, columns, key, rows);
    }
    return List.of(
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s AS %4$s ON DUPLICATE KEY UPDATE %5$s"
            .formatted(
                quote(table.id()),
                quote(columns),
                rows,
                STAGED,
                assign(quote(table.id()), staged(STAGED, columns), key)));
  }

  /** IS NULL would also be true of a zero date in the key. */
  @Override
  public List<String> merge(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    String mirror = quote(table.id());
    return List.of(
        update(table.id(), staged(columns), key, rows, "TRUE"),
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

  /** Until a new table has statistics, MySQL would rather scan it than look up part of its key. */
  @Override
  public String update(
      TableId table, Map<String, String> values, List<String> key, String rows, String condition) {
    return "UPDATE /*+ INDEX(m) */ %s AS s STRAIGHT_JOIN %s AS m ON %s SET %s WHERE %s"
        .formatted(rows, quote(table), match("m", key), assign("m", values, key), condition);
  }

  /** The mirror has no alias: DELETE finds one only if the connection has a current database. */
  @Override
  public String delete(TableId table, List<String> key, String rows) {
    return "DELETE %1$s FROM %2$s AS %3$s STRAIGHT_JOIN %1$s ON %4$s"
        .formatted(quote(table), rows, STAGED, match(quote(table), STAGED, key));
  }

  /** Bytes, whatever the collation. A float's text has only some of its digits. */
  @Override
  public String identical(String column, String type) {
    return (type.matches("(float|double).*")
            ? "m.%1$s <=> s.%1$s"
            : "CAST(m.%1$s AS BINARY) <=> CAST(s.%1$s AS BINARY)")
        .formatted(quote(column));
  }

  @Override
  public String text(String value, String type) {
    return (type.matches("(bit|(var)?binary|\\w*blob|geom|point|line|poly|multi|vector).*")
            ? "HEX(%s)"
            : "CAST(%s AS CHAR)")
        .formatted(value);
  }

  /** With the flag first, the server could look up by that alone, once for each staged row. */
  @Override
  public Optional<String> indexFlagged(TableId table, List<String> key, String flag) {
    return Optional.of(
        "ALTER TABLE %s ADD INDEX (%s, %s)".formatted(quote(table), quote(key), quote(flag)));
  }

  @Override
  public boolean mayCommit(String firstWord) {
    return !TRANSACTIONAL.contains(firstWord);
  }

  @Override
  public Optional<String> standInKey() {
    return demandsKeys ? Optional.of("bigint AUTO_INCREMENT PRIMARY KEY") : Optional.empty();
  }

  /** A server that demands primary keys lets one be replaced, but not dropped. */
  @Override
  public List<String> atOnce(TableId table, List<String> alterations) {
    String start = "ALTER TABLE " + quote(table) + " ";
    return List.of(
        alterations.stream()
            .map(one -> one.substring(start.length()))
            .collect(joining(", ", start, "")));
  }

  @Override
  public String retype(TableId table, String column, String type) {
    return "ALTER TABLE %s MODIFY %s %s".formatted(quote(table), quote(column), type);
  }

  @Override
  public String allowNull(TargetTable table, String column) {
    return retype(
        table.id(), column, Objects.requireNonNull(table.columns().get(column)).type() + " NULL");
  }

  @Override
  public String dropKey(TableId table, TargetTable.Key key) {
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

  private String assign(String mirror, Map<String, String> values, List<String> key) {
    return values.keySet().stream()
        .filter(column -> !key.contains(column))
        .map(column -> mirror + "." + quote(column) + " = " + values.get(column))
        .collect(joining(", "));
  }
}
