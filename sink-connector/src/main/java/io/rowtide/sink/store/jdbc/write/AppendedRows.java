package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.apply.drift.OwnColumns.PARTIAL;
import static io.rowtide.sink.apply.drift.OwnColumns.SEQ;

import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.collapse.Edit;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A row for each event. None is ever changed. */
final class AppendedRows implements ModeWriter {
  /** The staged rows, each beside its key's previous row unless that is a delete. */
  private static final String WITH_PREVIOUS =
      "(SELECT s.*, (SELECT max(p._seq) FROM %2$s AS p WHERE %3$s AND p._seq < s._seq) AS _rowtide_row FROM %1$s AS s) AS s LEFT JOIN %2$s AS m ON %4$s AND m._seq = s._rowtide_row AND m._op <> 'D'";

  private final Statements sql;
  private final TableId mirror;
  private final Shape shape;
  private final List<String> key;
  private final Loads loads;

  AppendedRows(Statements sql, TableId mirror, Blueprint blueprint, Loads loads) {
    this.sql = sql;
    this.mirror = mirror;
    this.loads = loads;
    shape = blueprint.shape();
    key = blueprint.key();
  }

  @Override
  public Written apply(List<Edit> edits, boolean firstLoad, boolean trusting) throws SQLException {
    List<Row> whole = new ArrayList<>(edits.size());
    List<Row> partial = new ArrayList<>();
    boolean fills = !key.isEmpty() && edits.stream().anyMatch(edit -> edit.row().isPartial());
    for (Edit edit : fills ? filled(edits) : edits) {
      if (!edit.row().isPartial()) {
        whole.add(cells(edit));
      } else if (key.isEmpty() || edit.op() == Op.DELETE) {
        whole.add(edit.with(edit.row().over(new Row(new Object[edit.row().size()]))).cells(true));
      } else {
        partial.add(cells(edit));
      }
    }
    loads.append(whole);
    loads.patch(
        partial,
        patch -> {
          Map<String, String> values = loads.completed(patch);
          values.put(
              PARTIAL, sql.flagOf("m." + SEQ + " IS NULL OR " + sql.is("m." + PARTIAL, true)));
          String from =
              WITH_PREVIOUS.formatted(
                  patch.rows().sql(), sql.quote(mirror), sql.match("p", key), sql.match("m", key));
          return loads.run(sql.insert(mirror, values, from), patch.rows());
        });
    return new Written(!edits.isEmpty(), false);
  }

  @Override
  public Row cells(Edit edit) {
    return edit.cells(false);
  }

  @Override
  public void merge(Fragment staged) throws SQLException {
    loads.run(sql.insert(mirror, sql.staged(loads.columns()), staged.sql() + " AS s"), staged);
  }

  /** The edits, with what earlier ones say of their unchanged cells. */
  private List<Edit> filled(List<Edit> edits) {
    Map<Object, Row> lastByKey = new HashMap<>();
    List<Edit> filled = new ArrayList<>(edits.size());
    for (Edit edit : edits) {
      Object rowKey = edit.row().key(shape);
      Row last = lastByKey.remove(rowKey);
      Row row = last == null ? edit.row() : edit.row().over(last);
      if (edit.op() != Op.DELETE) {
        lastByKey.put(rowKey, row);
      }
      filled.add(edit.with(row));
    }
    return filled;
  }
}
