package io.rowtide.source.method.query.job;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.type.Kind;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.method.query.plan.PollingPlan;
import io.rowtide.source.read.CursorBounds;
import io.rowtide.source.read.CursorType;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work on a table. A step reads before it emits, so one that fails has done nothing.
 */
abstract class QueryJob {
  enum Outcome {
    WORKED,
    WAITING,
    DONE
  }

  final PolledTable table;
  final Work work;
  final Consumer<Row> deleteKey = key -> emit(Op.DELETE, key, false);

  @Nullable PagedRead reading;

  /** When its turn came. */
  long beganMicros;

  QueryJob(PolledTable table, Work work) {
    this.table = table;
    this.work = work;
  }

  final Outcome takeStep() throws SQLException, TableUnavailable {
    beganMicros = beganMicros == 0 ? work.now() : beganMicros;
    return step();
  }

  abstract Outcome step() throws SQLException, TableUnavailable;

  /** Whether it holds a transaction open between steps. */
  final boolean isStreaming() {
    return reading != null && reading.isStreaming();
  }

  final void close() throws SQLException {
    if (reading != null) {
      reading.close();
      reading = null;
    }
  }

  final void emit(Op op, @Nullable Row row, boolean endsSnapshot) {
    boolean deletes = op == Op.DELETE;
    Change change =
        new Change(
            table.eventShape(),
            op,
            deletes ? row : null,
            deletes ? null : row,
            work.now() / 1000,
            null,
            endsSnapshot);
    work.emitter().read(table.captured(), change, work.epoch());
  }

  final TableIndex.Known note(Row row, boolean flagged) {
    return table.index().note(row, flagged, deleteKey);
  }

  /** Emits a row if it is not as it was last sent. Returns whether it did. */
  final boolean emitIfChanged(Row row) {
    TableIndex index = table.index();
    boolean flagged = table.plan().isFlagged(row);
    TableIndex.Known known = note(row, flagged);
    boolean certain = index.isWhole() && !table.captured().awaitsSnapshot();
    boolean absent =
        known == TableIndex.Known.DELETED || (known == TableIndex.Known.NOTHING && certain);
    // A column that was NULL throughout comes and goes with no row's hash changing.
    if (table.captured().hasShownColumns()
        && (known == TableIndex.Known.SAME || (flagged && absent))) {
      return false;
    }
    emit(
        flagged ? Op.DELETE : absent || table.plan().appends() ? Op.INSERT : Op.UPDATE, row, false);
    return true;
  }

  /**
   * Paging would pass over such a row in silence, and the catalog cannot rule one out for a view.
   */
  final void requireKeys() throws SQLException, TableUnavailable {
    PollingPlan plan = table.plan();
    if (plan.table().indexes() == null && !plan.shape().key().isEmpty()) {
      plan.rows().first(Select.anyWithoutKey());
    }
  }

  /**
   * Gives the watermark the highest cursor that is not in the future. Returns the highest of all.
   */
  final long sampleCursor() throws SQLException, TableUnavailable {
    CursorBounds cursor = table.plan().requireCursor();
    Watermark watermark = table.watermark();
    long top = highest(cursor);
    long future = watermark.future(work.now());
    long high = top < future ? top : highest(cursor.between(Watermark.BOTTOM, future));
    watermark.sample(work.now(), high < future ? high : Watermark.BOTTOM);
    return top;
  }

  private long highest(CursorBounds bounds) throws SQLException, TableUnavailable {
    return table
        .plan()
        .rows()
        .first(Select.highest(bounds))
        .map(this::cursorOf)
        .orElse(Watermark.BOTTOM);
  }

  final long cursorOf(Row row) {
    CursorBounds cursor = table.plan().requireCursor();
    Kind kind = table.plan().shape().columns().get(cursor.column()).type().kind();
    return CursorType.ticks(Objects.requireNonNull(row.cell(cursor.column())), kind);
  }
}
