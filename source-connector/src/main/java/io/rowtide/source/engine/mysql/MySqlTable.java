package io.rowtide.source.engine.mysql;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.Digest;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.type.Kind;
import io.rowtide.source.catalog.Cascade;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableColumns;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A table that passed every check. The log's DDL is the first sign that its values changed; the
 * fingerprint judges what that leaves open, and DDL that was not logged. Its text is {@code
 * key.cascades}, then for each column {@code .name type extent}, of which the first two are hashes.
 *
 * @param descending the key's columns that chunks read downwards, as their index has them
 * @param missesChanges whether a cascade can reach it from a table whose changes we cannot see
 */
public record MySqlTable(
    Shape shape,
    TableColumns allColumns,
    List<MySqlColumn> columns,
    List<String> excluded,
    List<String> descending,
    Map<TableId, Cascade> cascades,
    boolean missesChanges)
    implements SourceTable {
  private static final int HASH = 4;

  /** Every column that is not excluded must have an event type. */
  public static MySqlTable of(
      TableId id,
      String engine,
      List<MySqlColumn> all,
      ColumnChoice choice,
      List<String> descending) {
    List<MySqlColumn> kept = choice.keptOf(all);
    List<Column> columns = kept.stream().map(column -> column.inEvents(engine)).toList();
    return new MySqlTable(
        Shape.keyedBy(id, columns, choice.key()),
        new TableColumns(
            id,
            "",
            all.stream()
                .map(column -> new TableColumns.Entry(column.name(), column.definition()))
                .toList(),
            choice.key()),
        kept,
        choice.excluded(),
        descending,
        Map.of(),
        false);
  }

  /** The predicate tells the tables whose changes we see. */
  MySqlTable reachedBy(MySqlForeignKeys.IncomingCascades incoming, Predicate<TableId> watched) {
    Map<TableId, Cascade> reaching = incoming.cascades();
    boolean unwatched = !incoming.whole() || !reaching.keySet().stream().allMatch(watched);
    return new MySqlTable(shape, allColumns, columns, excluded, descending, reaching, unwatched);
  }

  public Kind kind(int column) {
    return shape.columns().get(column).type().kind();
  }

  /** The name of a column's type, or nothing if there is no such column. */
  public String typeOf(String column) {
    return columns.stream()
        .filter(c -> c.name().equals(column))
        .map(c -> c.type().name())
        .findFirst()
        .orElse("");
  }

  /** Whether the table's columns are still these. Only a lock on it keeps the answer true. */
  boolean hasSameColumns(Connection connection) throws SQLException {
    ColumnChoice choice = new ColumnChoice(shape.keyNames(), excluded);
    return columns.equals(choice.keptOf(MySqlColumn.inTable(connection, shape.table())));
  }

  @Override
  public String fingerprint() {
    return columns.stream()
        .map(
            column ->
                "."
                    + name(column)
                    + type(column, extent(column))
                    + (extent(column) == 0 ? "" : extent(column)))
        .collect(joining("", key() + "." + parents(), ""));
  }

  @Override
  public Optional<String> carryForward(String earlier) {
    List<String> parts = List.of(earlier.split("\\.", -1));
    // A cascade may have fired before it was watched for, or in the log that is yet to be read.
    if (parts.size() < 2 || !parts.get(0).equals(key()) || !parents().startsWith(parts.get(1))) {
      return Optional.empty();
    }
    Map<String, List<MySqlColumn>> unmatched =
        columns.stream().collect(Collectors.groupingBy(MySqlTable::name));
    for (String old : parts.subList(2, parts.size())) {
      List<MySqlColumn> named =
          old.matches(".{8}\\d{0,9}") ? unmatched.get(old.substring(0, HASH)) : null;
      if (named == null || !removeFirstKeeper(named, old)) {
        return Optional.empty();
      }
    }
    boolean addedAreNull =
        unmatched.values().stream().flatMap(List::stream).allMatch(MySqlColumn::startsAsNull);
    return addedAreNull ? Optional.of(fingerprint()) : Optional.empty();
  }

  /** Two names can share a hash, so there may be several candidates. */
  private static boolean removeFirstKeeper(List<MySqlColumn> named, String old) {
    int extent = Integer.parseInt("0" + old.substring(2 * HASH));
    return named.stream()
        .filter(column -> extent(column) >= extent && old.startsWith(type(column, extent), HASH))
        .findFirst()
        .map(named::remove)
        .orElse(false);
  }

  private String parents() {
    return cascades.isEmpty() ? "0" : "1" + Digest.base64(HASH, cascades, missesChanges);
  }

  private String key() {
    return Digest.base64(HASH, shape.keyNames(), descending, excluded);
  }

  private static String name(MySqlColumn column) {
    return Digest.base64(HASH, column.name());
  }

  /** What may grow with no value changing: a varchar's length, or the text of a list of labels. */
  private static int extent(MySqlColumn column) {
    if (column.hasLabels()) {
      return column.definition().lastIndexOf(')');
    }
    return column.type().name().equals("varchar") ? column.type().size() : 0;
  }

  private static String type(MySqlColumn column, int extent) {
    String type =
        column.hasLabels()
            ? column.definition().substring(0, extent)
            : column.type().name().equals("varchar") ? "varchar" : column.type().toString();
    return Digest.base64(HASH, column.name(), type, column.charset(), column.nullable());
  }
}
