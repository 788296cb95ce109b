package io.rowtide.source.engine.postgres;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.postgres.types.PostgresCodec;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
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

/**
 * Reads a table through COPY, which streams, and gives the same text as the log. COPY takes no
 * parameters, so values are bound to settings that the statement reads.
 *
 * @param from what follows FROM, but for the alias
 * @param runsUsersSql whether it is a view or a query, and so needs the role's own search path and
 *     plans
 */
public record PostgresTableSql(
    PostgresSourceDialect dialect,
    PostgresColumns columns,
    String from,
    boolean runsUsersSql,
    Check check)
    implements TableSql {
  private static final String BIND =
      """
      SELECT set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), ?), true)
      UNION ALL
      SELECT set_config('rowtide.value' || place, value, true)
      FROM unnest(?::text[]) WITH ORDINALITY v (value, place)""";

  public static TableSql of(PostgresSourceDialect dialect, PostgresTable table) {
    return new PostgresTableSql(
        dialect,
        table.columns(),
        table.from(dialect.database()),
        table.entry().isView(),
        transaction -> table.isUnchanged(dialect.database(), transaction));
  }

  @Override
  public Shape shape() {
    return columns.shape();
  }

  @Override
  public boolean begin(Connection reader, Select select) throws SQLException {
    // With a condition that the order does not serve, sorting may well be the best plan.
    boolean narrowed =
        !select.filter().sql().isEmpty() || (select.bounds() != null && !select.isByCursor());
    if (runsUsersSql || narrowed) {
      dialect.beginAsUser(reader);
    } else {
      PostgresDatabase.begin(reader, "READ ONLY", List.of());
    }
    dialect.requireSameDatabase(reader);
    return true;
  }

  @Override
  public boolean isUnchangedBeforeQuery(Connection reader) throws SQLException {
    return check.isUnchanged(reader);
  }

  @Override
  public RowStream query(Connection reader, Select select) throws SQLException {
    bind(reader, select);
    String copy =
        "COPY (SELECT %s FROM %s t%s%s) TO STDOUT"
            .formatted(
                shape().columns().stream().map(Column::name).map(this::name).collect(joining(", ")),
                from,
                select.clauses(
                    shape(),
                    this::name,
                    CursorBounds::literal,
                    keyCondition(select),
                    cast(select.order())),
                select.limitClause());
    return new CopyStream(
        reader.unwrap(PGConnection.class).getCopyAPI().copyOut(copy), select.order());
  }

  /**
   * The path gains an extension's operators, or citext would compare as text but sort as itself.
   */
  private void bind(Connection transaction, Select select) throws SQLException {
    List<Integer> key = shape().key();
    List<String> path =
        Stream.concat(
                Stream.of("pg_catalog"), key.stream().map(column -> columns.type(column).schema()))
            .distinct()
            .toList();
    String[] values =
        select.keys().isEmpty()
            ? select.after().toArray(String[]::new)
            : IntStream.range(0, key.size())
                .mapToObj(part -> array(select.keys(), part))
                .toArray(String[]::new);
    Sql.list(transaction, BIND, row -> true, dialect.database().quoteAll(path), values);
  }

  /** One part of each key, as the text of an array. */
  private static String array(List<List<String>> keys, int part) {
    return keys.stream()
        .map(key -> '"' + key.get(part).replace("\\", "\\\\").replace("\"", "\\\"") + '"')
        .collect(joining(",", "{", "}"));
  }

  private String keyCondition(Select select) {
    List<Integer> key = shape().key();
    if (!select.keys().isEmpty()) {
      return "(%s) IN (SELECT %s FROM ROWS FROM (%s) k (%s))"
          .formatted(
              cast(key),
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
                cast(select.order()),
                each(select.order(), "pg_catalog.current_setting('rowtide.value%1$s')::%2$s"));
  }

  private String cast(List<Integer> listed) {
    return each(listed, "%3$s::%2$s");
  }

  /** A list in which the format is filled with each column's number, type and name. */
  private String each(List<Integer> listed, String format) {
    List<String> items = new ArrayList<>();
    for (int column : listed) {
      items.add(
          format.formatted(
              items.size() + 1,
              columns.type(column).cast(),
              name(shape().columns().get(column).name())));
    }
    return String.join(", ", items);
  }

  private String name(String column) {
    return "t." + dialect.database().quote(column);
  }

  /** The rows of a COPY in text format. */
  private final class CopyStream implements RowStream {
    private final List<PostgresCodec.Decoder> decoders =
        columns.types().stream().map(type -> type.codec().decoder()).toList();
    private final CopyOut copy;
    private final List<Integer> order;
    private @Nullable PostgresTuple last;

    CopyStream(CopyOut copy, List<Integer> order) {
      this.copy = copy;
      this.order = order;
    }

    @Override
    public @Nullable Row next() throws SQLException {
      byte[] line = copy.readFromCopy();
      last = line == null ? null : PostgresTuple.ofCopy(line, decoders.size());
      return last == null ? null : last.decode(decoders, shape());
    }

    @Override
    public List<String> position() {
      return order.stream().map(Objects.requireNonNull(last)::text).toList();
    }

    /** A COPY that was read to its end has nothing to release. */
    @Override
    public void close() {}
  }
}
