package io.rowtide.sink.store.jdbc.write;

import static java.util.stream.Collectors.groupingBy;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.apply.drift.OwnColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import io.rowtide.sink.store.jdbc.stage.Loader;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Brings rows of one shape into the target, by its bulk path. Staged rows last until the next. */
final class Loads {
  /**
   * Staged rows that lack the same cells.
   *
   * @param values what the columns that they have are to become, over a row {@code m} that has the
   *     others
   */
  record Patch(Fragment rows, Map<String, String> values) {}

  /** What to do with each patch. */
  interface Patcher {
    /** Returns how many rows it wrote. */
    int apply(Patch patch) throws SQLException;
  }

  private final Session session;
  private final Statements sql;
  private final TableId mirror;
  private final MappedColumns mapped;
  private final RescuedCells rescued;
  private final String nulReplacement;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final List<String> columns;
  private final Map<List<String>, Loader> loaders = new HashMap<>();

  Loads(
      Session session,
      TargetTable table,
      Blueprint blueprint,
      MappedColumns mapped,
      String nulReplacement) {
    this.session = session;
    this.mapped = mapped;
    this.nulReplacement = nulReplacement;
    sql = session.dialect().statements().about(table);
    mirror = table.id();
    rescued = new RescuedCells(blueprint);
    for (int cell = 0; cell < blueprint.cells().size(); cell++) {
      MirrorColumn column = blueprint.cells().get(cell);
      String name = column.name();
      if (!blueprint.rescued().contains(name)) {
        String stagedAs = Objects.requireNonNull(table.columns().get(name)).stagedAs();
        fields.put(name, new Field(name, cell, column.type(), stagedAs, column.inKey()));
      }
    }
    columns = List.copyOf(fields.keySet());
  }

  /** All that the sink writes. */
  List<String> columns() {
    return columns;
  }

  /** Adds whole rows to the mirror. */
  void append(List<Row> rows) throws SQLException {
    if (!rows.isEmpty()) {
      kept(columns).append(convert(rows));
    }
  }

  /** Adds whole rows to a table that has the mirror's columns. */
  void append(TableId table, List<Row> rows) throws SQLException {
    loader(table, columns).append(convert(rows));
  }

  Fragment stage(List<String> names, List<Row> rows) throws SQLException {
    return kept(names).stage(convert(rows));
  }

  /**
   * Stages rows that have unchanged cells, one set of those at a time. Returns whether any of them
   * was not written.
   */
  boolean patch(List<Row> rows, Patcher patcher) throws SQLException {
    boolean missed = false;
    for (List<Row> group : rows.stream().collect(groupingBy(Loads::unchangedCells)).values()) {
      List<Row> converted = rescued.gather(mapped.convert(group), true);
      List<String> given =
          fields.values().stream()
              .filter(field -> converted.get(0).cell(field.cell()) != Unchanged.CELL)
              .map(Field::name)
              .toList();
      Map<String, String> values = sql.staged(given);
      if (fields.containsKey(OwnColumns.RESCUED)) {
        // It may have members of columns that the shape no longer has.
        String column = sql.quote(OwnColumns.RESCUED);
        values.put(OwnColumns.RESCUED, sql.mergeJson("m." + column, "s." + column));
      }
      int written = patcher.apply(new Patch(loader(mirror, given).stage(converted), values));
      // A server that is told not to count rows gives -1.
      missed |= written >= 0 && written < group.size();
    }
    return missed;
  }

  /** The values of a new row that a patch makes of {@code m}. */
  Map<String, String> completed(Patch patch) {
    Map<String, String> values = new LinkedHashMap<>(patch.values());
    columns.forEach(column -> values.putIfAbsent(column, "m." + sql.quote(column)));
    return values;
  }

  /** Runs a statement that mentions staged rows, and returns how many rows it wrote. */
  int run(String statement, Fragment staged) throws SQLException {
    return Sql.update(session.connection(), statement, staged.values().toArray());
  }

  private List<Row> convert(List<Row> rows) {
    return rescued.gather(mapped.convert(rows), false);
  }

  private Loader kept(List<String> names) {
    return loaders.computeIfAbsent(names, unused -> loader(mirror, names));
  }

  private Loader loader(TableId table, List<String> names) {
    return session
        .dialect()
        .loader(
            sql,
            table,
            names.stream().map(name -> Objects.requireNonNull(fields.get(name))).toList(),
            nulReplacement);
  }

  private static BitSet unchangedCells(Row row) {
    BitSet unchanged = new BitSet();
    for (int i = 0; i < row.size(); i++) {
      unchanged.set(i, row.cell(i) == Unchanged.CELL);
    }
    return unchanged;
  }
}
