package io.rowtide.sink.store.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of {@link SqlStatements} that defines and alters tables. */
public abstract sealed class SqlDefinitions extends SqlExpressions permits SqlStatements {
  SqlDefinitions(Database database, SqlSyntax syntax, @Nullable TargetTable mirror) {
    super(database, syntax, mirror);
  }

  /** What follows the columns in CREATE TABLE. */
  public String tableOptions() {
    return one(SqlTemplate.TABLE_OPTIONS, "", Map.of());
  }

  /** The constraint, given its columns in order, each with its type. */
  public String primaryKey(Map<String, String> types) {
    long bytes = types.values().stream().map(SqlType::parse).mapToLong(SqlType::stringBytes).sum();
    return one(
        syntax.isLongKey(bytes) ? SqlTemplate.LONG_PRIMARY_KEY : SqlTemplate.PRIMARY_KEY,
        "",
        Map.of("key", quote(List.copyOf(types.keySet()))));
  }

  /** The type of a self-filling key, if the server refuses a table that has none. */
  public Optional<String> standInKey() {
    return optional(SqlTemplate.STAND_IN_KEY, "", Map.of());
  }

  /** An index that finds a key's one flagged row among many, if the engine gains by one. */
  public Optional<String> indexFlagged(TableId table, List<String> key, String flag) {
    return optional(
        SqlTemplate.INDEX_FLAGGED,
        "",
        Map.of("table", quote(table), "key", quote(key), "column", quote(flag)));
  }

  /** Empty if the engine finds a shard's rows as well without one. */
  public Optional<String> indexShards(TableId table, String column) {
    String name = NamingRules.SHARD_PREFIX + Digest.hex(12, table.name());
    return optional(
        SqlTemplate.INDEX_SHARDS,
        "",
        Map.of("table", quote(table), "column", quote(column), "quotedName", quote(name)));
  }

  /** Empty if the engine would not compress a column of that type anyway. */
  public Optional<String> storeUncompressed(TableId table, String column, String type) {
    return optional(SqlTemplate.STORE_UNCOMPRESSED, type, typed(table, column, type));
  }

  /** The engine's word for text, varchar(n) or boolean in the ledger. */
  public String ledgerType(String standard) {
    return one(SqlTemplate.LEDGER_TYPE, standard, Map.of("type", standard));
  }

  public String addColumn(TableId table, String definition) {
    return one(SqlTemplate.ADD_COLUMN, "", Map.of("table", quote(table), "definition", definition));
  }

  public String renameColumn(TableId table, String from, String to) {
    return one(
        SqlTemplate.RENAME_COLUMN,
        "",
        Map.of("table", quote(table), "column", quote(from), "name", to, "quotedName", quote(to)));
  }

  public String retype(TableId table, String column, String type) {
    String old = column(column).map(TargetTable.Column::type).orElse(type);
    Map<String, String> values = typed(table, column, type);
    values.put("name", column);
    values.put("uncollatedType", SqlType.uncollated(type));
    values.put("nullability", has(column, TargetTable.Trait.NOT_NULL) ? "NOT NULL" : "NULL");
    return one(SqlTemplate.RETYPE, old + " -> " + type, values);
  }

  /** The same for a type that holds every old value. */
  public String widen(TableId table, String column, String type) {
    Map<String, String> values = typed(table, column, type);
    values.put("clauses", column(column).map(TargetTable.Column::clauses).orElse(""));
    return optional(SqlTemplate.WIDEN, "", values).orElseGet(() -> retype(table, column, type));
  }

  public String allowNull(TargetTable table, String column) {
    TargetTable.Column old = Objects.requireNonNull(table.columns().get(column));
    Map<String, String> values = typed(table.id(), column, old.type());
    values.put("clauses", old.required() ? old.clauses().replaceFirst("^ NOT NULL", "") : "");
    return one(SqlTemplate.ALLOW_NULL, "", values);
  }

  public List<String> addKey(TableId table, Map<String, String> types) {
    List<String> statements = new ArrayList<>();
    types.forEach(
        (column, type) -> {
          if (!has(column, TargetTable.Trait.NOT_NULL)) {
            statements.addAll(all(SqlTemplate.FORBID_NULL, "", typed(table, column, type)::get));
          }
        });
    statements.add(
        one(
            SqlTemplate.ADD_KEY,
            "",
            Map.of("table", quote(table), "definition", primaryKey(types))));
    return statements;
  }

  public String dropKey(TableId table, TargetTable.Key key) {
    return one(
        SqlTemplate.DROP_KEY, "", Map.of("table", quote(table), "quotedName", quote(key.name())));
  }

  /** Several ALTER TABLE statements as one, if the server may refuse what lies between them. */
  public List<String> atOnce(TableId table, List<String> alterations) {
    if (!syntax.has(SqlFeature.ALTERS_AT_ONCE)) {
      return alterations;
    }
    String start = "ALTER TABLE " + quote(table) + " ";
    return List.of(
        alterations.stream()
            .map(one -> one.substring(start.length()))
            .collect(joining(", ", start, "")));
  }

  private Map<String, String> typed(TableId table, String column, String type) {
    return new HashMap<>(Map.of("table", quote(table), "column", quote(column), "type", type));
  }
}
