package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import io.rowtide.sink.store.jdbc.stage.Loader;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Brings rows of one shape into the target, by its bulk path. Staged rows last until the next. */
final class BulkLoads {
  private final Session session;
  private final Statements sql;
  private final TableId mirror;
  private final String nulReplacement;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final List<String> columns;
  private final Map<List<String>, Loader> loaders = new HashMap<>();
  private final int width;

  BulkLoads(Session session, TargetTable table, MirrorSchema schema, String nulReplacement) {
    this.session = session;
    this.nulReplacement = nulReplacement;
    sql = session.dialect().statements().about(table);
    mirror = table.id();
    width = schema.cells().size();
    for (int cell = 0; cell < schema.cells().size(); cell++) {
      MirrorColumn column = schema.cells().get(cell);
      String name = column.name();
      if (!schema.rescued().contains(name)) {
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

  /** Those that rows do not leave unchanged. The rows must agree in that. */
  List<String> changedColumns(Rows rows) {
    return fields.values().stream()
        .filter(field -> rows.cell(0, field.cell()) != Unchanged.CELL)
        .map(Field::name)
        .toList();
  }

  /** Adds whole rows to the mirror. */
  void append(Rows rows) throws SQLException {
    kept(columns).append(temp(rows));
  }

  /** Adds whole rows to a table that has the mirror's columns. */
  void append(TableId table, Rows rows) throws SQLException {
    loader(table, columns).append(temp(rows));
  }

  Fragment stage(List<String> names, Rows rows) throws SQLException {
    return kept(names).stage(temp(rows));
  }

  /** The same without keeping the loader, as there is no bound to the sets of changed columns. */
  Fragment stageOnce(List<String> names, Rows rows) throws SQLException {
    return loader(mirror, names).stage(temp(rows));
  }

  /** Runs a statement that mentions staged rows, and returns how many rows it wrote. */
  int run(String statement, Fragment staged) throws SQLException {
    return Sql.update(session.connection(), statement, staged.values().toArray());
  }

  private List<Row> temp(Rows rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(r -> new Row(IntStream.range(0, width).mapToObj(c -> rows.cell(r, c)).toArray()))
        .toList();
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
}
