package io.rowtide.sink.store.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes every engine's SQL from its {@link SqlSyntax}; here, the statements that read and write
 * rows. Names are passed unquoted. The mirror's alias is {@code m}, and that of staged rows is
 * {@code s}.
 */
public final class SqlStatements extends SqlDefinitions {
  public SqlStatements(Database database, SqlSyntax syntax) {
    super(database, syntax, null);
  }

  private SqlStatements(SqlStatements general, TargetTable mirror) {
    super(general.database, general.syntax, mirror);
  }

  /** The statements for one mirror. Ask for them before any that joins, writes or alters it. */
  public SqlStatements about(TargetTable table) {
    return new SqlStatements(this, table);
  }

  /** The engine's best way to insert or replace rows, matching on the key alone. */
  public List<String> upsert(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    boolean unsafe = syntax.has(SqlFeature.UPSERT_MATCHES_ANY_KEY) && table.keys().size() > 1;
    return unsafe || !syntax.has(SqlTemplate.UPSERT)
        ? merge(table, columns, key, rows)
        : inserting(SqlTemplate.UPSERT, table.id(), staged(columns), key, rows);
  }

  /** The same by a join: MERGE, where the server has it. */
  public List<String> merge(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    return inserting(SqlTemplate.MERGE, table.id(), staged(columns), key, rows);
  }

  /** Adds a row for each of a relation's. */
  public String insert(TableId table, Map<String, String> values, String from) {
    return inserting(SqlTemplate.INSERT, table, values, List.of(), from).get(0);
  }

  /**
   * Sets columns of the rows that match on the key and meet a condition. That and the values are
   * expressions over the mirror and the staged row.
   */
  public String update(
      TableId table, Map<String, String> values, List<String> key, String rows, String condition) {
    Map<String, String> more = Map.of("rows", rows, "condition", condition);
    return write(SqlTemplate.UPDATE, table, values, key, more).get(0);
  }

  /**
   * What must follow an upsert, a merge or an update, if the engine leaves a cell whose new value
   * compares equal. Setting the key as well makes it write the row anew.
   */
  public Optional<String> rewriteEquals(
      TargetTable table, List<String> columns, List<String> key, String rows, String condition) {
    if (!syntax.has(SqlTemplate.EQUAL_BUT_CHANGED)) {
      return Optional.empty();
    }
    List<String> changes = new ArrayList<>();
    for (String column : assigned(columns, key)) {
      String type = Objects.requireNonNull(table.columns().get(column)).type();
      Map<String, String> cells =
          Map.of("left", "m." + quote(column), "right", "s." + quote(column));
      optional(SqlTemplate.EQUAL_BUT_CHANGED, type, cells).ifPresent(changes::add);
    }
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    String changed = "%s AND (%s)".formatted(condition, String.join(" OR ", changes));
    String everyColumn = assign("m", staged(columns), List.of());
    Map<String, String> more = Map.of("rows", rows, "condition", changed, "set", everyColumn);
    return Optional.of(write(SqlTemplate.UPDATE, table.id(), Map.of(), key, more).get(0));
  }

  public String delete(TableId table, List<String> key, String rows) {
    return write(SqlTemplate.DELETE, table, Map.of(), key, Map.of("rows", rows)).get(0);
  }

  /** A query with one row if any meets the condition. */
  public String firstRow(TableId table, String condition) {
    return one(SqlTemplate.FIRST_ROW, "", Map.of("table", quote(table), "condition", condition));
  }

  /**
   * The condition that a row of a table with no alias is its key's last, by a column. The key
   * begins with the shard's column, so no other shard's rows need to be grouped.
   */
  public SqlFragment isLatest(
      TableId table, Optional<Shard> shard, List<String> key, String order) {
    String types =
        syntax.hasCases(SqlTemplate.IS_LATEST)
            ? key.stream().map(this::typeInKey).collect(joining(", "))
            : "";
    SqlFragment rows = within(shard, "s.", new SqlFragment(ALWAYS, List.of()));
    List<Object> values = new ArrayList<>();
    List<String> text =
        all(
            SqlTemplate.IS_LATEST,
            types,
            name ->
                switch (name) {
                  case "column" -> order;
                  case "condition" -> {
                    // An engine that joins on the key has no such placeholder, and nothing to bind.
                    values.addAll(rows.values());
                    yield rows.sql();
                  }
                  default -> derive(name, table, Map.of(), key);
                });
    return new SqlFragment(text.get(0), values);
  }

  /** Whether a statement that begins with this word may commit the transaction that it is in. */
  public boolean mayCommit(String firstWord) {
    return syntax.mayCommit(firstWord);
  }

  /** The values that give each column the staged row's. */
  public Map<String, String> staged(List<String> columns) {
    return staged("s", columns);
  }

  public Map<String, String> staged(String rows, List<String> columns) {
    Map<String, String> values = new LinkedHashMap<>();
    columns.forEach(column -> values.put(column, rows + "." + quote(column)));
    return values;
  }

  private List<String> inserting(
      SqlTemplate template,
      TableId table,
      Map<String, String> values,
      List<String> key,
      String rows) {
    List<String> statements = write(template, table, values, key, Map.of("rows", rows));
    boolean givesIdentities =
        syntax.has(SqlTemplate.WITH_IDENTITIES)
            && mirror != null
            && mirror.id().equals(table)
            && values.keySet().stream().anyMatch(name -> has(name, TargetTable.Trait.COUNTER));
    if (!givesIdentities) {
      return statements;
    }
    return statements.stream()
        .map(statement -> Map.of("table", quote(table), "statement", statement))
        .map(parts -> one(SqlTemplate.WITH_IDENTITIES, "", parts))
        .toList();
  }

  private List<String> write(
      SqlTemplate template,
      TableId table,
      Map<String, String> values,
      List<String> key,
      Map<String, String> given) {
    return all(
        template,
        "",
        name -> given.containsKey(name) ? given.get(name) : derive(name, table, values, key));
  }

  private @Nullable String derive(
      String placeholder, TableId table, Map<String, String> values, List<String> key) {
    String[] words = placeholder.split(" ", 2);
    boolean aliased = words.length == 1;
    List<String> columns = List.copyOf(values.keySet());
    return switch (words[0]) {
      case "table" -> quote(table);
      case "columns" -> quote(columns);
      case "values" -> String.join(", ", values.values());
      case "key" -> quote(key);
      case "firstKey" -> quote(key.get(0));
      case "match" -> aliased ? match("m", key) : match(quote(table), words[1], key);
      case "set" ->
          aliased ? assign("m", values, key) : assign(quote(table), staged(words[1], columns), key);
      default -> null;
    };
  }

  private String assign(String alias, Map<String, String> values, List<String> key) {
    StringJoiner assignments = new StringJoiner(", ");
    for (String column : assigned(values.keySet(), key)) {
      String value = Objects.requireNonNull(values.get(column));
      Map<String, String> parts = Map.of("mirror", alias, "column", quote(column), "value", value);
      assignments.add(one(SqlTemplate.ASSIGNMENT, "", parts));
    }
    return assignments.toString();
  }

  /** The columns that a write sets in a row which exists. */
  private List<String> assigned(Collection<String> columns, List<String> key) {
    return columns.stream()
        .filter(column -> syntax.has(SqlFeature.ASSIGNS_KEY) || !key.contains(column))
        .toList();
  }
}
