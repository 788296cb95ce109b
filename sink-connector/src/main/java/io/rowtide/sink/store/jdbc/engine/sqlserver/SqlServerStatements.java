package io.rowtide.sink.store.jdbc.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TargetTable.Trait;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * T-SQL. The server takes strings for equal that differ in trailing spaces or zero bytes, so keys
 * match only if their lengths do too. Two such keys then clash in the mirror's index, and neither
 * overwrites the other.
 */
final class SqlServerStatements extends Definitions {
  SqlServerStatements(
      SqlServerDatabase database, ServerTraits server, @Nullable TargetTable mirror) {
    super(database, server, mirror);
  }

  @Override
  public Statements about(TargetTable table) {
    return new SqlServerStatements(database, server, table);
  }

  @Override
  public List<String> upsert(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    return merge(table, columns, key, rows);
  }

  @Override
  public List<String> merge(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    return List.of(
        givingIdentities(
            table.id(),
            columns,
            "MERGE INTO %s WITH (HOLDLOCK) AS m USING %s AS s ON %s WHEN MATCHED THEN UPDATE SET %s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s);"
                .formatted(
                    quote(table.id()),
                    rows,
                    match("m", key),
                    assign(staged(columns), key),
                    quote(columns),
                    each(columns, "s.%s"))));
  }

  @Override
  public String insert(TableId table, Map<String, String> values, String from) {
    return givingIdentities(
        table, List.copyOf(values.keySet()), super.insert(table, values, from) + ";");
  }

  @Override
  public String update(
      TableId table, Map<String, String> values, List<String> key, String rows, String condition) {
    return "UPDATE m SET %s FROM %s AS m JOIN %s AS s ON %s WHERE %s"
        .formatted(assign(values, key), quote(table), rows, match("m", key), condition);
  }

  @Override
  public String delete(TableId table, List<String> key, String rows) {
    return "DELETE m FROM %s AS m JOIN %s AS s ON %s"
        .formatted(quote(table), rows, match("m", key));
  }

  @Override
  public String match(String left, String right, List<String> key) {
    return key.stream()
        .map(
            name ->
                same(
                    left + "." + quote(name),
                    right + "." + quote(name),
                    TypeName.parse(column(name).type())))
        .collect(joining(" AND "));
  }

  /** Outside the key, a user's column may ignore case. Some types have no equality at all. */
  @Override
  public String identical(String column, String type) {
    TypeName name = TypeName.parse(type);
    String form = "%s";
    if (name.isText()) {
      form = "%s COLLATE " + TypeName.EXACT;
    } else if (name.isSerialized() || type.equals("xml")) {
      form = "CAST(%s AS varbinary(max))";
      name = TypeName.parse(TypeName.bytes(TypeName.MAX));
    }
    String old = "m." + quote(column);
    String staged = "s." + quote(column);
    return "(%s OR %s IS NULL AND %s IS NULL)"
        .formatted(same(form.formatted(old), form.formatted(staged), name), old, staged);
  }

  /** The styles keep every digit and byte. */
  @Override
  public String text(String value, String type) {
    int style =
        type.matches("float.*|real")
            ? 3
            : type.contains("binary")
                ? 1
                : type.contains("money") ? 2 : type.matches(".*(date|time).*") ? 121 : 0;
    return "CONVERT(nvarchar(max), %s, %s)".formatted(value, style);
  }

  @Override
  public String isLatest(TableId table, List<String> key, String order) {
    return "NOT EXISTS (SELECT 1 FROM %1$s AS _rowtide_later WHERE %2$s AND _rowtide_later.%3$s > %1$s.%3$s)"
        .formatted(quote(table), match(quote(table), "_rowtide_later", key), order);
  }

  @Override
  public String mergeJson(String object, String patch) {
    requireJson();
    return JsonObjects.merged(object, patch);
  }

  @Override
  public String containsJson(String object, String part) {
    requireJson();
    return JsonObjects.contains(object, part);
  }

  @Override
  public String flag(boolean value) {
    return value ? "1" : "0";
  }

  @Override
  public String flagOf(String condition) {
    return "CASE WHEN " + condition + " THEN 1 ELSE 0 END";
  }

  /** CURRENT_TIMESTAMP is the server's local time, and would be taken for UTC. */
  @Override
  public String now() {
    return "SYSDATETIMEOFFSET()";
  }

  @Override
  public String firstRow(TableId table, String condition) {
    return "SELECT TOP (1) 1 FROM %s WHERE %s".formatted(quote(table), condition);
  }

  /** With the database's collation, the ledger tells mirrors apart just as the catalog does. */
  @Override
  public String ledgerType(String standard) {
    return switch (standard) {
      case "boolean" -> "bit";
      case "text" -> TypeName.text(TypeName.MAX);
      default -> "n" + standard;
    };
  }

  /** A matched key is the same already, and an identity could not be set. */
  private String assign(Map<String, String> values, List<String> key) {
    return values.keySet().stream()
        .filter(column -> !key.contains(column))
        .map(column -> quote(column) + " = " + values.get(column))
        .collect(joining(", "));
  }

  /** The option ends with the prepared statement that sets it, even if that fails. */
  private String givingIdentities(TableId table, List<String> columns, String statement) {
    boolean counts =
        mirror != null
            && mirror.id().equals(table)
            && columns.stream().anyMatch(name -> has(name, Trait.COUNTER));
    return counts ? "SET IDENTITY_INSERT %s ON; %s".formatted(quote(table), statement) : statement;
  }

  private static String same(String left, String right, TypeName type) {
    String condition = "%1$s = %2$s";
    if (type.isText() || type.isBinary()) {
      condition += " AND DATALENGTH(%1$s) = DATALENGTH(%2$s)";
    } else if (type.base().equals("datetimeoffset")) {
      condition += " AND DATEPART(tzoffset, %1$s) = DATEPART(tzoffset, %2$s)";
    }
    return condition.formatted(left, right);
  }

  private void requireJson() {
    if (server.level() < JsonObjects.LEVEL) {
      throw new Blocked(
          "Cannot read the column _rescued, since the database's compatibility level has no OPENJSON. Run this on the target:\n  ALTER DATABASE %s SET COMPATIBILITY_LEVEL = %s;\nThen restart the task; nothing is lost."
              .formatted(quote(server.database()), JsonObjects.LEVEL));
    }
  }

  private TargetTable.Column column(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new Blocked(
                    "The mirror %s has lost its key's column %s. Drop it, change snapshot.version on the source, and restart the task."
                        .formatted(Objects.requireNonNull(mirror).id(), name)));
  }
}
