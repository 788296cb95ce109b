package io.rowtide.source.engine.generic;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.type.Kind;
import io.rowtide.source.catalog.CatalogIndexes;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;

/** SQLite, whose driver guesses a column's type from a row, and whose times are text. */
final class SqliteFlavor extends DatabaseFlavor {
  /** A virtual table may be an index of other tables, so it is read only if it is named. */
  private static final String RELATIONS =
      "SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name";

  private static final String COLUMNS =
      "SELECT name, upper(type), \"notnull\" FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1 ORDER BY cid";
  private static final String PRIMARY_KEY =
      "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk";
  private static final String INDEXES =
      """
      SELECT i.name, i."unique", coalesce(c.name, ''), upper(c.coll) <> 'BINARY' OR c."desc"
      FROM pragma_index_list(?) i, pragma_index_xinfo(i.name) c
      WHERE NOT i.partial AND c.key ORDER BY i.name, c.seqno""";
  private static final String HAS_KEY_INDEX =
      "SELECT 1 FROM pragma_index_list(?) WHERE origin = 'pk'";

  /** One text for each time, in the times' own order: no T, no zone, and no closing zeros. */
  private static final String PLAIN_TIME =
      "rtrim(replace(replace(replace(%s, 'T', ' '), 'Z', ''), '+00:00', ''), '0:. ')";

  SqliteFlavor(GenericDatabase database) {
    super(database);
  }

  /** The file is open for reading alone, and each statement is a transaction. */
  @Override
  void prepare(Connection connection) {}

  @Override
  List<Relation> relations(Connection connection) throws SQLException {
    return Sql.list(
        connection,
        RELATIONS,
        row ->
            new Relation(
                new TableId(Relation.NO_SCHEMA, row.getString(1)),
                database.quote(row.getString(1)),
                row.getString(2).equals("table") ? Relation.Origin.TABLE : Relation.Origin.VIEW));
  }

  /** Only a view shows the types of a query's casts. It lasts as long as the connection. */
  @Override
  List<GenericColumn> columns(Connection connection, Relation relation) throws SQLException {
    boolean isQuery = relation.origin() == Relation.Origin.QUERY;
    if (isQuery) {
      Sql.execute(connection, "DROP VIEW IF EXISTS temp._rowtide_query");
      Sql.update(connection, "CREATE TEMP VIEW _rowtide_query AS SELECT * FROM " + relation.from());
    }
    return Sql.list(
        connection,
        COLUMNS,
        row ->
            new GenericColumn(
                row.getString(1), row.getString(2), Types.OTHER, 0, 0, true, row.getBoolean(3)),
        isQuery ? "_rowtide_query" : relation.id().name(),
        isQuery ? "temp" : "main");
  }

  @Override
  RelationKeys keys(Connection connection, TableId table, List<GenericColumn> columns)
      throws SQLException {
    List<String> primary = Sql.texts(connection, PRIMARY_KEY, table.name());
    List<CatalogIndexes.Part> parts =
        Sql.list(
            connection,
            INDEXES,
            row ->
                new CatalogIndexes.Part(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getString(3),
                    row.getBoolean(4),
                    false),
            table.name());
    if (primary.size() == 1 && !Sql.exists(connection, HAS_KEY_INDEX, table.name())) {
      // It is the rowid, in whose order the table itself is kept.
      parts.add(new CatalogIndexes.Part("", true, primary.get(0), false, false));
    }
    return RelationKeys.of(primary, parts, columns);
  }

  @Override
  void learn(Connection connection, Relation readable) {}

  @Override
  Optional<ExactReader> reader(GenericColumn column) {
    return SqliteTypes.reader(column.typeName());
  }

  @Override
  String castFor(GenericColumn column, boolean holdsBytes) {
    return holdsBytes ? "BLOB" : "TEXT";
  }

  @Override
  String limitClause() {
    return " LIMIT %s";
  }

  /**
   * Text is sorted and compared by its bytes here. A NULL comes first, so no page passes over one.
   */
  @Override
  boolean canResumeAt(Kind kind, boolean mayBeNull) {
    return kind == Kind.INT64 || kind == Kind.STRING || kind == Kind.BYTES;
  }

  @Override
  String sortKey(String column, Kind kind) {
    return kind == Kind.TIMESTAMP
        ? PLAIN_TIME.formatted(column)
        : kind == Kind.INT64 ? column : column + " COLLATE BINARY";
  }

  @Override
  String after(List<String> columns, List<Object> position, List<Object> values) {
    values.addAll(position);
    return "(%s) > (%s)"
        .formatted(
            String.join(", ", columns),
            position.stream().map(any -> "? COLLATE BINARY").collect(joining(", ")));
  }

  @Override
  boolean boundsExactly(CursorType type) {
    return true;
  }

  /** Every form of a time begins with its day, which an index can find. */
  @Override
  String within(String column, CursorBounds bounds, List<Object> values) {
    if (bounds.cursorType() != CursorType.TIMESTAMP) {
      return bounds.condition(column, CursorBounds::literal);
    }
    return bounds
            .between(bounds.from(), Long.MAX_VALUE)
            .condition(
                column, (same, ticks) -> "substr(%s, 1, 10)".formatted(bounds.literal(ticks)))
        + " AND "
        + bounds.condition(
            PLAIN_TIME.formatted(column),
            (same, ticks) -> PLAIN_TIME.formatted(bounds.literal(ticks)));
  }

  @Override
  Optional<String> nearHighest(String column, Kind kind, String fromWhere) {
    return Optional.of("%1$s >= (SELECT substr(max(%1$s), 1, 10)%2$s)".formatted(column, fromWhere))
        .filter(any -> kind == Kind.TIMESTAMP);
  }

  /**
   * Copies the rows at SQLite's own speed, so that the file need stay as it is only for that long.
   * A plus sign keeps each value from being converted.
   */
  @Override
  RowQuery whole(Connection connection, RowQuery query) throws SQLException {
    RowQuery plain =
        new RowQuery(
            query.expressions().stream().map("+"::concat).toList(),
            query.fromWhere(),
            query.ending(),
            query.values());
    try (PreparedStatement copy =
        plain.prepare(connection, "CREATE TEMP TABLE _rowtide_rows AS " + plain.sql())) {
      copy.execute();
    }
    return new RowQuery(List.of("*"), " FROM temp._rowtide_rows", " ORDER BY rowid", List.of());
  }
}
