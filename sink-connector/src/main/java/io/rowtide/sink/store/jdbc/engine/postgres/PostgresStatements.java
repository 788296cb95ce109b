package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.CommonStatements;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** PostgreSQL's SQL. Its upsert has no join, and so no plan that statistics could spoil. */
final class PostgresStatements extends CommonStatements {
  private static final int FIRST_WITH_MERGE = 15;

  /** Types whose equal values have one text, and which are compared much faster than printed. */
  private static final Pattern EXACT =
      Pattern.compile(
          "smallint|integer|bigint|boolean|uuid|bytea|date|timestamp[ (].*zone|numeric\\(\\d+,\\d+\\)");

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
  public List<String> merge(
      TargetTable table, List<String> columns, List<String> key, String rows) {
    return version < FIRST_WITH_MERGE
        ? upsert(table, columns, key, rows)
        : super.merge(table, columns, key, rows);
  }

  @Override
  public String dropKey(TableId table, TargetTable.Key key) {
    return "ALTER TABLE %s DROP CONSTRAINT %s".formatted(quote(table), quote(key.name()));
  }

  /** Not every type has an equality, and some take 1.0 for 1.00. */
  @Override
  public String identical(String column, String type) {
    if (EXACT.matcher(type).matches()) {
      return "m.%1$s IS NOT DISTINCT FROM s.%1$s::%2$s".formatted(quote(column), type);
    }
    return "m.%1$s::text COLLATE \"C\" IS NOT DISTINCT FROM s.%1$s::%2$s::text"
        .formatted(quote(column), type);
  }

  @Override
  public String mergeJson(String object, String patch) {
    return "jsonb_strip_nulls(coalesce(%s::jsonb, '{}') || %s::jsonb)::json"
        .formatted(object, patch);
  }

  @Override
  public String containsJson(String object, String part) {
    return "coalesce(%s::jsonb, '{}') @> coalesce(%s::jsonb, '{}')".formatted(object, part);
  }

  @Override
  public Optional<String> indexFlagged(TableId table, List<String> key, String flag) {
    return Optional.of(
        "CREATE INDEX ON %s (%s) WHERE %s".formatted(quote(table), quote(key), quote(flag)));
  }
}
