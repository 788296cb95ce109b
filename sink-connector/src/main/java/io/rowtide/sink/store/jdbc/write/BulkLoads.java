package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Brings rows of one shape into the target, by its bulk path. Staged rows last until the next. */
final class BulkLoads {
  private final TargetSession session;
  private final SqlStatements sql;
  private final TableId mirror;
  private final String nulReplacement;
  private final Map<String, LoadField> fields = new LinkedHashMap<>();
  private final List<String> columns;
  private final Map<List<String>, BulkLoader> loaders = new HashMap<>();

  BulkLoads(TargetSession session, TargetTable table, MirrorSchema schema, String nulReplacement) {
    this.session = session;
    this.nulReplacement = nulReplacement;
    sql = session.sql().about(table);
    mirror = table.id();

    for (int cell = 0; cell < schema.cells().size(); cell++) {
      MirrorColumn column = schema.cells().get(cell);
      String name = column.name();
      if (!schema.rescued().contains(name)) {
        String stagedAs = Objects.requireNonNull(table.columns().get(name)).stagedAs();
        fields.put(name, new LoadField(name, cell, column.type(), stagedAs, column.inKey()));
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
        .map(LoadField::name)
        .toList();
  }

  /** Adds whole rows to the mirror. */
  void append(Rows rows) throws SQLException {
    kept(columns).append(rows);
  }

  /** Adds whole rows to a table that has the mirror's columns. */
  void append(TableId table, Rows rows) throws SQLException {
    loader(table, columns).append(rows);
  }

  SqlFragment stage(List<String> names, Rows rows) throws SQLException {
    return kept(names).stage(rows);
  }

  /** See {@link BulkLoader#among}. */
  Optional<SqlFragment> among(List<String> names, Rows rows) {
    return kept(names).among(rows);
  }

  LoadField field(String name) {
    return Objects.requireNonNull(fields.get(name));
  }

  /**
   * Stages rows without keeping the loader, as there is no bound to the sets of changed columns.
   */
  SqlFragment stageOnce(List<String> names, Rows rows) throws SQLException {
    return loader(mirror, names).stage(rows);
  }

  /** Runs a statement that mentions staged rows, and returns how many rows it wrote. */
  int run(String statement, SqlFragment staged) throws SQLException {
    return Sql.update(session.connection(), statement, staged.values().toArray());
  }

  private BulkLoader kept(List<String> names) {
    return loaders.computeIfAbsent(names, unused -> loader(mirror, names));
  }

  private BulkLoader loader(TableId table, List<String> names) {
    return session
        .dialect()
        .loader(sql, table, names.stream().map(this::field).toList(), nulReplacement);
  }
}
