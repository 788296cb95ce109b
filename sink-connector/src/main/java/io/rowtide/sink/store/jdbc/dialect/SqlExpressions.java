package io.rowtide.sink.store.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The part of {@link SqlStatements} that writes names, values and conditions. */
public abstract sealed class SqlExpressions permits SqlDefinitions {
  /** The condition that every row meets. */
  public static final String ALWAYS = "1 = 1";

  final Database database;
  final SqlSyntax syntax;

  /** The mirror that the statements are about; null for those that need to know none. */
  final @Nullable TargetTable mirror;

  SqlExpressions(Database database, SqlSyntax syntax, @Nullable TargetTable mirror) {
    this.database = database;
    this.syntax = syntax;
    this.mirror = mirror;
  }

  public boolean has(SqlFeature feature) {
    return syntax.has(feature);
  }

  public String quote(String identifier) {
    return database.quote(identifier);
  }

  public String quote(TableId table) {
    String name = quote(table.schema()) + "." + quote(table.name());
    return syntax.catalogName().isEmpty() ? name : quote(syntax.catalogName()) + "." + name;
  }

  public String quote(List<String> columns) {
    return columns.stream().map(this::quote).collect(joining(", "));
  }

  /** For SQL that a message offers. What the sink runs itself binds its values. */
  public String literal(String text) {
    return one(SqlTemplate.LITERAL, "", Map.of("value", text));
  }

  /** A condition, kept to a shard's rows if there is a shard. */
  public SqlFragment within(Optional<Shard> shard, SqlFragment condition) {
    return within(shard, "", condition);
  }

  /** The same, with what comes before a column of the mirror, such as {@code m.}. */
  public SqlFragment within(Optional<Shard> shard, String qualifier, SqlFragment condition) {
    if (shard.isEmpty()) {
      return condition;
    }
    String column = qualifier + quote(shard.get().column());
    return new SqlFragment(column + " = ?", List.of(shard.get().value())).and(condition);
  }

  /** The condition that joins a mirror to the staged rows. */
  public String match(String alias, List<String> key) {
    return match(alias, "s", key);
  }

  public String match(String left, String right, List<String> key) {
    StringJoiner match = new StringJoiner(" AND ");
    for (String name : key) {
      String type = syntax.hasCases(SqlTemplate.KEY_EQUALS) ? typeInKey(name) : "";
      match.add(
          pair(SqlTemplate.KEY_EQUALS, type, left + "." + quote(name), right + "." + quote(name)));
    }
    return match.toString();
  }

  /** The condition that the mirror and the staged row have one value in a column. */
  public String identical(String column, String type) {
    return pair(SqlTemplate.IDENTICAL, type, "m." + quote(column), "s." + quote(column));
  }

  /** A value as text that tells it from all others, once it has a mirror column's type. */
  public String text(String value, String type) {
    return one(SqlTemplate.AS_TEXT, type, Map.of("value", value, "type", type));
  }

  public String mergeJson(String object, String patch) {
    return pair(SqlTemplate.MERGE_JSON, "", object, patch);
  }

  public String containsJson(String object, String part) {
    return pair(SqlTemplate.CONTAINS_JSON, "", object, part);
  }

  /** The condition that a column has a date such as 2024-05-00; empty if none can. */
  public Optional<String> isInvalidDate(String column) {
    return optional(SqlTemplate.INVALID_DATE, "", Map.of("value", quote(column)));
  }

  /** A boolean as a value. It is no condition. */
  public String flag(boolean value) {
    if (syntax.has(SqlFeature.NO_BOOLEANS)) {
      return value ? "1" : "0";
    }
    return value ? "TRUE" : "FALSE";
  }

  /** A condition as such a value. */
  public String flagOf(String condition) {
    return syntax.has(SqlFeature.NO_BOOLEANS)
        ? "CASE WHEN " + condition + " THEN 1 ELSE 0 END"
        : "(" + condition + ")";
  }

  /** The condition that a flag has a value, where NULL counts as false. */
  public String is(String flag, boolean value) {
    return "coalesce(%s, %s) = %s".formatted(flag, flag(false), flag(value));
  }

  /** The present instant. */
  public String now() {
    return one(SqlTemplate.NOW, "", Map.of());
  }

  List<String> all(SqlTemplate template, String type, Function<String, @Nullable String> values) {
    return syntax.texts(template, type).stream().map(text -> syntax.fill(text, values)).toList();
  }

  Optional<String> optional(SqlTemplate template, String type, Map<String, String> values) {
    return all(template, type, values::get).stream().findFirst();
  }

  String one(SqlTemplate template, String type, Map<String, String> values) {
    return syntax.fill(syntax.texts(template, type).get(0), values::get);
  }

  /** A column of the mirror, however the engine spells its name. */
  Optional<TargetTable.Column> column(String name) {
    Map<String, TargetTable.Column> columns = Objects.requireNonNull(mirror).columns();
    String identity = syntax.names().columnIdentity(name);
    return Optional.ofNullable(columns.get(name))
        .or(
            () ->
                columns.keySet().stream()
                    .filter(other -> syntax.names().columnIdentity(other).equals(identity))
                    .findAny()
                    .map(columns::get));
  }

  boolean has(String column, TargetTable.Trait trait) {
    return column(column).filter(found -> found.traits().contains(trait)).isPresent();
  }

  private String pair(SqlTemplate template, String type, String left, String right) {
    String schema = type.substring(0, Math.max(0, type.lastIndexOf('.')));
    return one(
        template, type, Map.of("left", left, "right", right, "type", type, "typeSchema", schema));
  }

  String typeInKey(String name) {
    return column(name)
        .map(TargetTable.Column::type)
        .orElseThrow(
            () ->
                new TableBlockedException(
                    FaultKind.DRIFT,
                    null,
                    "The mirror %s has lost its key's column %s."
                        .formatted(Objects.requireNonNull(mirror).id(), name),
                    Remedy.of(RemedyStep.manual("drop the mirror"), RemedyStep.RESNAPSHOT)));
  }
}
