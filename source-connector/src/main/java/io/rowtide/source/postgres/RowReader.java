package io.rowtide.source.postgres;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.postgres.PostgresDatabase;
import io.rowtide.source.postgres.catalog.Catalogs;
import io.rowtide.source.postgres.catalog.PostgresTable;
import io.rowtide.source.postgres.types.Codec;
import io.rowtide.source.snapshot.Page;
import io.rowtide.source.snapshot.PageBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads rows by key, through COPY: it streams, and it gives the same text as the log. */
final class RowReader {
  private final Sessions sessions;
  private final PostgresDatabase database;
  private @Nullable Connection connection;

  RowReader(Sessions sessions) {
    this.sessions = sessions;
    database = sessions.database();
  }

  Page after(PostgresTable table, List<String> key, int rows, long bytes) throws SQLException {
    return read(table, ">", key, rows, bytes);
  }

  Page at(PostgresTable table, List<String> key) throws SQLException {
    return read(table, "=", key, 1, Long.MAX_VALUE);
  }

  private Page read(PostgresTable table, String comparison, List<String> key, int rows, long bytes)
      throws SQLException {
    if (connection == null) {
      connection = sessions.reader();
    }
    Connection reader = connection;
    Page page;
    try {
      // The lock comes first: a snapshot older than a rewrite would see the table as empty.
      Sql.execute(reader, "BEGIN READ ONLY; SELECT FROM %s LIMIT 0".formatted(from(table)));
      if (isNamedAsDescribed(reader, table) && table.hasSameColumns(reader)) {
        bind(reader, table, key);
        page = copy(reader, table, query(table, comparison, key, rows + 1), rows, bytes);
      } else {
        page = Page.CHANGED;
      }
    } catch (SQLException failure) {
      boolean busy = "55P03".equals(failure.getSQLState());
      if (!busy && !Catalogs.isGone(failure)) {
        throw failure;
      }
      page = busy ? Page.BUSY : Page.CHANGED;
    }
    if (connection != null) {
      Sql.execute(reader, "ROLLBACK");
    }
    return page;
  }

  private boolean isNamedAsDescribed(Connection reader, PostgresTable table) throws SQLException {
    String name = database.quote(table.shape().table());
    return table.oid()
        == Sql.one(reader, "SELECT to_regclass(?)::oid", row -> row.getLong(1), name);
  }

  /**
   * COPY takes no parameters, so the key is bound to settings that the query reads. The search path
   * gains the schemas of an extension's operators, or citext would compare as text but sort as
   * itself.
   */
  private void bind(Connection reader, PostgresTable table, List<String> key) throws SQLException {
    String path =
        Stream.concat(
                Stream.of("pg_catalog"),
                table.shape().key().stream().map(column -> table.type(column).schema()))
            .distinct()
            .map(database::quote)
            .collect(joining(", "));
    Sql.list(
        reader,
        """
        SELECT set_config('search_path', ?, true) UNION ALL
        SELECT set_config('rowtide.key' || place, value, true)
        FROM unnest(?::text[]) WITH ORDINALITY k (value, place)""",
        row -> true,
        path,
        key.toArray(String[]::new));
  }

  private String query(PostgresTable table, String comparison, List<String> key, int limit) {
    Shape shape = table.shape();
    List<String> keyColumns = new ArrayList<>();
    List<String> bounds = new ArrayList<>();
    for (int column : shape.key()) {
      String cast = "::" + table.type(column).cast();
      keyColumns.add("t." + database.quote(shape.columns().get(column).name()) + cast);
      bounds.add("pg_catalog.current_setting('rowtide.key" + keyColumns.size() + "')" + cast);
    }
    String order = String.join(", ", keyColumns);
    return "COPY (SELECT %s FROM %s t%s ORDER BY %s LIMIT %s) TO STDOUT"
        .formatted(
            shape.columns().stream()
                .map(c -> "t." + database.quote(c.name()))
                .collect(joining(", ")),
            from(table),
            key.isEmpty()
                ? ""
                : " WHERE (%s) %s (%s)".formatted(order, comparison, String.join(", ", bounds)),
            order,
            limit);
  }

  /** A table's heirs are tables of their own; its partitions are not. */
  private String from(PostgresTable table) {
    return (table.isPartitioned() ? "" : "ONLY ") + database.quote(table.shape().table());
  }

  private Page copy(Connection reader, PostgresTable table, String sql, int limit, long mostBytes)
      throws SQLException {
    Shape shape = table.shape();
    List<Codec.Decoder> decoders =
        IntStream.range(0, shape.columns().size())
            .mapToObj(column -> table.type(column).codec().decoder())
            .toList();
    CopyOut copy = reader.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
    PageBuilder page = new PageBuilder(shape, limit, mostBytes);
    Tuple last = null;
    for (byte[] line; !page.isCutShort() && (line = copy.readFromCopy()) != null; ) {
      Tuple tuple = Tuple.ofCopy(line, decoders.size());
      last = page.add(tuple.decode(decoders)) ? tuple : last;
    }
    if (page.isCutShort()) {
      // A COPY cannot be cut short but by leaving its connection.
      sessions.end(reader);
      connection = null;
    }
    Tuple lastTaken = last;
    return page.build(
        row -> shape.key().stream().map(Objects.requireNonNull(lastTaken)::text).toList());
  }
}
