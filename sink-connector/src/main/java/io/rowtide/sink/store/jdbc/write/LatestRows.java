package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.apply.drift.OwnColumns.DELETED;
import static io.rowtide.sink.apply.drift.OwnColumns.RESCUED;
import static io.rowtide.sink.apply.drift.OwnColumns.SEQ;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.apply.collapse.Collapse;
import io.rowtide.sink.apply.collapse.Edit;
import io.rowtide.sink.apply.collapse.Writes;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.settings.UpsertStrategy;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One row for each key: the modes mirror and soft_delete. */
final class LatestRows implements ModeWriter {
  /** Fewer new rows than this are not worth a statement of their own. */
  private static final int FEWEST_TO_APPEND = 200;

  private final Statements sql;
  private final TargetTable table;
  private final Shape shape;
  private final List<String> key;
  private final Loads loads;
  private final UpsertStrategy strategy;
  private final boolean soft;

  LatestRows(
      Statements sql,
      TargetTable table,
      Blueprint blueprint,
      Loads loads,
      UpsertStrategy strategy) {
    this.sql = sql;
    this.table = table;
    this.loads = loads;
    this.strategy = strategy;
    shape = blueprint.shape();
    key = blueprint.key();
    soft = blueprint.mode() == WriteMode.SOFT_DELETE;
  }

  @Override
  public Written apply(List<Edit> edits, boolean firstLoad, boolean trusting) throws SQLException {
    Collapse collapse = new Collapse(shape, firstLoad, edits.size());
    edits.forEach(edit -> collapse.add(edit.op(), cells(edit)));
    Writes writes = collapse.writes(soft);
    if (soft) {
      patch(writes.deletes());
    } else if (!writes.deletes().isEmpty()) {
      Fragment staged = loads.stage(key, writes.deletes());
      loads.run(sql.delete(table.id(), key, staged.sql()), staged);
    }
    if (trusting && writes.inserts().size() >= FEWEST_TO_APPEND) {
      upsert(writes.upserts());
      loads.append(writes.inserts());
    } else {
      List<Row> rows = new ArrayList<>(writes.upserts());
      rows.addAll(writes.inserts());
      upsert(rows);
    }
    return new Written(writes.addsRows(), patch(writes.patches()));
  }

  @Override
  public Row cells(Edit edit) {
    if (!soft) {
      return edit.cells();
    }
    return edit.op() == Op.DELETE ? edit.with(onlyKey(edit.row())).cells(true) : edit.cells(false);
  }

  @Override
  public void merge(Fragment staged) throws SQLException {
    List<String> columns = loads.columns();
    String insert = sql.insert(table.id(), sql.staged(columns), staged.sql() + " AS s");
    if (key.isEmpty()) {
      loads.run(insert, staged);
      return;
    }
    List<String> statements =
        switch (strategy) {
          case AUTO -> sql.upsert(table, columns, key, staged.sql());
          case MERGE -> sql.merge(table, columns, key, staged.sql());
          case DELETE_INSERT -> List.of(sql.delete(table.id(), key, staged.sql()), insert);
        };
    for (String statement : statements) {
      loads.run(statement, staged);
    }
    if (strategy != UpsertStrategy.DELETE_INSERT) {
      rewriteEquals(columns, staged);
    }
  }

  private void upsert(List<Row> rows) throws SQLException {
    if (!rows.isEmpty()) {
      merge(loads.stage(loads.columns(), rows));
    }
  }

  /** A deleted row has no cells to lend. */
  private boolean patch(List<Row> rows) throws SQLException {
    String live = soft ? sql.is("m." + DELETED, false) : Statements.ALWAYS;
    return loads.patch(
        rows,
        patch -> {
          int written =
              loads.run(
                  sql.update(table.id(), patch.values(), key, patch.rows().sql(), live),
                  patch.rows());
          rewriteEquals(
              patch.values().keySet().stream().filter(name -> !name.equals(RESCUED)).toList(),
              patch.rows());
          return written;
        });
  }

  private void rewriteEquals(List<String> columns, Fragment staged) throws SQLException {
    Optional<String> statement =
        sql.rewriteEquals(table, columns, key, staged.sql(), "m.%1$s = s.%1$s".formatted(SEQ));
    if (statement.isPresent()) {
      loads.run(statement.get(), staged);
    }
  }

  /** A delete's other cells may be NULL only because the source did not log them. */
  private Row onlyKey(Row row) {
    @Nullable Object[] cells = new Object[row.size()];
    Arrays.fill(cells, Unchanged.CELL);
    shape.key().forEach(index -> cells[index] = row.cell(index));
    return new Row(cells);
  }
}
