package io.rowtide.source.engine.postgres.read;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.read.Select;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A select as a COPY. That takes no parameters, so values are bound to settings that it reads.
 *
 * @param filter the user's condition, if any
 */
record SelectText(PostgresDatabase database, Described table, String filter, Select select) {
  private static final String BIND =
      """
      SELECT set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), ?), true)
      UNION ALL
      SELECT set_config('rowtide.value' || place, value, true)
      FROM unnest(?::text[]) WITH ORDINALITY v (value, place)""";

  /**
   * The path gains an extension's operators, or citext would compare as text but sort as itself.
   */
  void bind(Connection transaction) throws SQLException {
    String path =
        Stream.concat(
                Stream.of("pg_catalog"),
                table.shape().key().stream().map(column -> table.type(column).schema()))
            .distinct()
            .map(database::quote)
            .collect(joining(", "));
    List<String> values =
        select.keys().isEmpty()
            ? select.after()
            : IntStream.range(0, table.shape().key().size()).mapToObj(this::keyParts).toList();
    Sql.list(transaction, BIND, row -> true, path, values.toArray(String[]::new));
  }

  private String keyParts(int part) {
    return select.keys().stream()
        .map(key -> '"' + key.get(part).replace("\\", "\\\\").replace("\"", "\\\"") + '"')
        .collect(joining(",", "{", "}"));
  }

  String copy() {
    Shape shape = table.shape();
    return "COPY (SELECT %s FROM %s t%s) TO STDOUT"
        .formatted(
            shape.columns().stream().map(column -> name(column.name())).collect(joining(", ")),
            table.from(database),
            select.clauses(shape, this::name, filter, keyCondition(), columns(select.order())));
  }

  private String keyCondition() {
    List<Integer> key = table.shape().key();
    if (!select.keys().isEmpty()) {
      return "(%s) IN (SELECT %s FROM ROWS FROM (%s) k (%s))"
          .formatted(
              columns(key),
              each(key, "p%1$s::%2$s"),
              each(
                  key,
                  "pg_catalog.unnest(pg_catalog.current_setting('rowtide.value%1$s')::pg_catalog.text[])"),
              each(key, "p%1$s"));
    }
    return select.after().isEmpty()
        ? ""
        : "(%s) > (%s)"
            .formatted(
                columns(select.order()),
                each(select.order(), "pg_catalog.current_setting('rowtide.value%1$s')::%2$s"));
  }

  private String columns(List<Integer> columns) {
    return each(columns, "%3$s::%2$s");
  }

  /** A list in which the format is filled with each column's number, type and name. */
  private String each(List<Integer> columns, String format) {
    List<String> items = new ArrayList<>();
    for (int column : columns) {
      items.add(
          format.formatted(
              items.size() + 1,
              table.type(column).cast(),
              name(table.shape().columns().get(column).name())));
    }
    return String.join(", ", items);
  }

  private String name(String column) {
    return "t." + database.quote(column);
  }
}
