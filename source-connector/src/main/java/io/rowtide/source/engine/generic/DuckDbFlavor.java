package io.rowtide.source.engine.generic;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.Kind;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** DuckDB, whose driver passes times through this process's zone, and knows few types by number. */
final class DuckDbFlavor extends DatabaseFlavor {
  private static final String KEYS =
      """
      SELECT c.constraint_index, unnest(c.constraint_column_names)
      FROM duckdb_constraints() c
      WHERE c.database_name = current_database() AND c.schema_name = ? AND c.table_name = ?
        AND c.constraint_type = ?""";

  /** A count since 1970 as text, or the word for an infinity. */
  private static final String COUNT =
      "CASE WHEN isinf(%%1$s) THEN CAST(%%1$s AS VARCHAR) ELSE CAST(%s AS VARCHAR) END";

  private static final String MICROS = COUNT.formatted("epoch_us(%1$s)");

  DuckDbFlavor(GenericDatabase database) {
    super(database);
  }

  /** The file is open for reading alone, and no other process can write to it meanwhile. */
  @Override
  void prepare(Connection connection) {}

  /** Its indexes give no order, so each read is one statement. */
  @Override
  RelationKeys keys(Connection connection, TableId table, List<GenericColumn> columns)
      throws SQLException {
    List<String> notNull =
        constraints(connection, table, "NOT NULL").flatMap(List::stream).toList();
    return new RelationKeys(
        Stream.concat(
                constraints(connection, table, "PRIMARY KEY"),
                constraints(connection, table, "UNIQUE").filter(notNull::containsAll))
            .toList(),
        RelationKeys.NONE.indexes());
  }

  private static Stream<List<String>> constraints(Connection connection, TableId table, String type)
      throws SQLException {
    return Sql.grouped(
        connection,
        KEYS,
        row -> row.getLong(1),
        row -> row.getString(2),
        table.schema(),
        table.name(),
        type)
        .values()
        .stream();
  }

  @Override
  boolean wantsIndexes() {
    return false;
  }

  @Override
  void learn(Connection connection, Relation readable) {}

  @Override
  Optional<ExactReader> reader(GenericColumn column) {
    if (isNested(column)) {
      return Optional.empty();
    }
    return switch (column.typeName()) {
      case "UTINYINT" -> Optional.of(ExactReader.integer(Kind.INT16));
      case "USMALLINT" -> Optional.of(ExactReader.integer(Kind.INT32));
      case "UINTEGER" -> Optional.of(ExactReader.integer(Kind.INT64));
      case "UBIGINT" -> Optional.of(ExactReader.decimal(20, 0));
      case "HUGEINT", "UHUGEINT" -> Optional.of(ExactReader.decimal(39, 0));
      case "FLOAT" ->
          Optional.of(ExactReader.converting(Kind.FLOAT32, "real", ExactValues::float32));
      case "DATE" ->
          counted(Kind.DATE, "date", COUNT.formatted("%1$s - DATE '1970-01-01'"), Math::toIntExact);
      case "TIME" -> counted(Kind.TIME, "time", "CAST(epoch_us(%1$s) AS VARCHAR)", Long::valueOf);
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" ->
          counted(Kind.TIMESTAMP, "timestamp", MICROS, Long::valueOf);
      case "TIMESTAMP WITH TIME ZONE" ->
          counted(
              Kind.ZONED_TIMESTAMP,
              "timestamptz",
              MICROS,
              micros ->
                  DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                      CellText.instant(micros).atOffset(ZoneOffset.UTC)));
      case "TIMESTAMP_NS" ->
          Optional.of(
              ExactReader.of(
                      Kind.NANO_TIMESTAMP,
                      "timestamp(9)",
                      StandardTypes.parsing(
                          text -> ExactValues.nanos(LocalDateTime.parse(text.replace(' ', 'T')))))
                  .selecting("CAST(%1$s AS VARCHAR)"));
      case "BIT" -> Optional.empty();
      default -> StandardTypes.reader(column, null);
    };
  }

  private static boolean isNested(GenericColumn column) {
    return column.typeName().matches("(?s).*]|(STRUCT|MAP|UNION|VARIANT).*");
  }

  private static Optional<ExactReader> counted(
      Kind kind, String declaration, String expression, LongFunction<Object> cell) {
    return Optional.of(
        ExactReader.of(
                kind,
                declaration,
                StandardTypes.parsing(
                    text ->
                        text.endsWith("infinity")
                            ? new Literal(text)
                            : cell.apply(Long.parseLong(text))))
            .selecting(expression));
  }

  @Override
  String castFor(GenericColumn column, boolean holdsBytes) {
    return isNested(column) ? "JSON" : "VARCHAR";
  }

  @Override
  String limitClause() {
    return " LIMIT %s";
  }

  @Override
  boolean boundsExactly(CursorType type) {
    return true;
  }

  /** The session is in UTC. */
  @Override
  String within(String column, CursorBounds bounds, List<Object> values) {
    String type =
        switch (bounds.cursorType()) {
          case NUMBER -> "";
          case DATE -> "DATE ";
          case TIMESTAMP -> "TIMESTAMP ";
          case INSTANT -> "TIMESTAMPTZ ";
        };
    return bounds.condition(column, (same, ticks) -> type + bounds.literal(ticks));
  }
}
