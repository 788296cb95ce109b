package io.rowtide.sink.store.jdbc.engine.duckdb;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps what a user has added to a table through an alteration. DuckDB alters no table that has an
 * index, and retypes no column of a key. Only a copy can be altered so, and that has nothing but
 * the rows. All of this is one transaction.
 */
final class DuckDbAlterations {
  private static final String OF_TABLE =
      " WHERE database_name = current_database() AND lower(schema_name) = lower(?) AND lower(table_name) = lower(?)";

  /** A string, a function's name, or else a column's. */
  private static final Pattern TOKEN =
      Pattern.compile("'(?:[^']|'')*'|\\w+\\(|\"((?:[^\"]|\"\")*)\"|([\\w\\P{ASCII}]+)");

  private record Index(String name, boolean unique, String expressions) {}

  private final Connection connection;
  private final SqlStatements sql;
  private final AlterationPlan plan;
  private final TableId id;
  private final String table;
  private final List<Index> indexes;

  DuckDbAlterations(Connection connection, SqlStatements sql, AlterationPlan plan)
      throws SQLException {
    this.connection = connection;
    this.sql = sql;
    this.plan = plan;
    id = plan.table().id();
    table = sql.quote(id);
    // The sink's own indexes are dropped beforehand, and built again afterwards.
    indexes =
        read(
            "SELECT index_name, is_unique, array_to_string(expressions::VARCHAR[], ', ') FROM duckdb_indexes()"
                + OF_TABLE
                + " AND NOT starts_with(index_name, '%s')".formatted(IndexPlan.PREFIX),
            row -> new Index(row.getString(1), row.getBoolean(2), row.getString(3)));
  }

  /** What a copy would lack, and no statement could give it again. */
  List<String> lostInCopy() throws SQLException {
    if (!needsCopy()) {
      return List.of();
    }
    List<String> lost =
        new ArrayList<>(
            texts(
                "SELECT 'the constraint ' || constraint_text FROM duckdb_constraints()"
                    + OF_TABLE
                    + " AND constraint_type NOT IN ('PRIMARY KEY', 'NOT NULL')"));
    // The catalog shows a generated column's expression as its default.
    String definition = String.join("", texts("SELECT sql FROM duckdb_tables()" + OF_TABLE));
    for (List<String> column : columns("column_default")) {
      if (Pattern.compile(
              Pattern.quote(column.get(0)) + "\"? \\w+(\\([\\d,]+\\))? GENERATED ALWAYS")
          .matcher(definition)
          .find()) {
        lost.add("the generated column " + column.get(0));
      }
    }
    return lost;
  }

  List<String> around(List<String> statements) throws SQLException {
    if (!needsCopy()) {
      return statements;
    }
    List<String> all = new ArrayList<>(statements);
    // Otherwise the statements make the copy themselves, to be rid of the key, and add that again.
    if (!widensKey() && !plan.has(Action.REPLACE_KEY)) {
      all.add(0, "CREATE OR REPLACE TABLE %1$s AS FROM %1$s".formatted(table));
      List<String> key =
          texts(
              "SELECT unnest(constraint_column_names) FROM duckdb_constraints()"
                  + OF_TABLE
                  + " AND constraint_type = 'PRIMARY KEY'");
      if (!key.isEmpty()) {
        all.add(
            "ALTER TABLE %s ADD PRIMARY KEY (%s)"
                .formatted(table, key.stream().map(this::newName).collect(joining(", "))));
      }
    }
    all.addAll(restoreColumns());
    for (Index index : indexes) {
      all.add(
          "CREATE %sINDEX %s ON %s (%s)"
              .formatted(
                  index.unique() ? "UNIQUE " : "",
                  sql.quote(index.name()),
                  table,
                  TOKEN.matcher(index.expressions()).replaceAll(this::renamed)));
    }
    return all;
  }

  private List<String> restoreColumns() throws SQLException {
    List<String> statements = new ArrayList<>();
    String alter = "ALTER TABLE " + table + " ALTER COLUMN ";
    for (List<String> column : columns("column_default")) {
      statements.add(alter + newName(column.get(0)) + " SET DEFAULT " + column.get(1));
    }
    for (List<String> column : columns("nullif(is_nullable, TRUE)")) {
      if (plan.columns(Action.ALLOW_NULL).stream().noneMatch(column.get(0)::equalsIgnoreCase)) {
        statements.add(alter + newName(column.get(0)) + " SET NOT NULL");
      }
    }
    for (List<String> column : columns("comment")) {
      statements.add(
          "COMMENT ON COLUMN %s.%s IS %s"
              .formatted(table, newName(column.get(0)), sql.literal(column.get(1))));
    }
    texts("SELECT comment FROM duckdb_tables()" + OF_TABLE + " AND comment IS NOT NULL")
        .forEach(
            text ->
                statements.add("COMMENT ON TABLE %s IS %s".formatted(table, sql.literal(text))));
    return statements;
  }

  private boolean widensKey() {
    return plan.columns(Action.WIDEN_COLUMN).stream()
        .anyMatch(name -> plan.schema().column(name).inKey());
  }

  /** A plan that drops a column is a rewrite's, and drops what rests on that column too. */
  private boolean needsCopy() {
    return plan.altersInPlace()
        && !plan.has(Action.DROP_COLUMN)
        && (widensKey() || !indexes.isEmpty());
  }

  private String renamed(MatchResult token) {
    String quoted = token.group(1);
    String name = quoted == null ? token.group(2) : quoted.replace("\"\"", "\"");
    boolean isRenamed =
        plan.columns(Action.RENAME_COLUMN).stream().anyMatch(old -> old.equalsIgnoreCase(name));
    return Matcher.quoteReplacement(isRenamed ? newName(name) : token.group());
  }

  /** Quoted. */
  private String newName(String column) {
    return sql.quote(
        plan.all(Action.RENAME_COLUMN).stream()
            .filter(rename -> rename.column().equalsIgnoreCase(column))
            .map(Alteration::argument)
            .findFirst()
            .orElse(column));
  }

  /** The name and value of each column for which an expression is not NULL. */
  private List<List<String>> columns(String value) throws SQLException {
    return read(
        "SELECT column_name, %1$s FROM duckdb_columns()%2$s AND %1$s IS NOT NULL"
            .formatted(value, OF_TABLE),
        row -> List.of(row.getString(1), row.getString(2)));
  }

  private List<String> texts(String query) throws SQLException {
    return read(query, row -> row.getString(1));
  }

  private <T> List<T> read(String query, Sql.RowReader<T> reader) throws SQLException {
    return Sql.list(connection, query, reader, id.schema(), id.name());
  }
}
