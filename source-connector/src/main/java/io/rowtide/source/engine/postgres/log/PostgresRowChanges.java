package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.Unchanged;
import io.rowtide.source.engine.postgres.PostgresTable;
import io.rowtide.source.engine.postgres.PostgresTuple;
import io.rowtide.source.method.log.LogListener;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.Select;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a logged write into changes: one, or two if the key changed. */
record PostgresRowChanges(
    Function<PostgresTable, ReadableTable> reader, PostgresCommitVisibility visibility) {

  /**
   * The write takes {@code ordinal} and the one before it. Returns false, having emitted nothing,
   * if the catalog must be checked first.
   */
  boolean emit(
      PostgresRowDecoder decoder,
      PostgresLogMessage.Write write,
      PostgresLogMessage.Begin in,
      long ordinal,
      LogListener listener)
      throws SQLException, InterruptedException {
    try {
      return decodeAndEmit(decoder, write, in, ordinal, listener);
    } catch (TableFaultException unreadable) {
      if (unreadable.isUnfitKey()) {
        listener.needsSnapshot(decoder.shape().table(), "its key no longer tells its rows apart");
      } else {
        listener.cannotCarry(decoder.shape().table(), unreadable.refusal());
      }
      return true;
    }
  }

  private boolean decodeAndEmit(
      PostgresRowDecoder decoder,
      PostgresLogMessage.Write write,
      PostgresLogMessage.Begin in,
      long ordinal,
      LogListener listener)
      throws SQLException, InterruptedException {
    Shape shape = decoder.shape();
    Row before = write.old() == null ? null : decoder.decode(write.old());
    Row after = write.now() == null ? null : decoder.decode(write.now());
    if (before != null && after != null) {
      after = completed(after, before);
    }
    if (shape.key().isEmpty()
        || !(write.op() == Op.INSERT || decoder.identifiesRows())
        || (before != null && !before.hasKey(shape))
        || (after != null && !after.hasKey(shape))) {
      listener.cannotCarry(
          shape.table(),
          "the log does not give its key %s, since the table's key or replica identity was another at the time"
              .formatted(decoder.table().shape().keyNames()));
    } else if (before != null && after != null && !before.key(shape).equals(after.key(shape))) {
      Row moved = after.isPartial() ? readBack(decoder, write, after, listener) : after;
      if (moved == null) {
        return false;
      }
      listener.changed(
          Change.of(shape, Op.DELETE, before, null, in.timeMs()), in.commit(), ordinal - 1);
      listener.changed(Change.of(shape, Op.INSERT, null, moved, in.timeMs()), in.commit(), ordinal);
    } else {
      Row known = after == null || write.oldIsWhole() ? before : null;
      listener.changed(
          Change.of(shape, write.op(), known, after, in.timeMs()), in.commit(), ordinal);
    }
    return true;
  }

  /** An unchanged value is never NULL, so a NULL in the old row only means "not logged". */
  private static Row completed(Row after, Row before) {
    if (!after.isPartial()) {
      return after;
    }
    @Nullable Object[] cells = new Object[after.size()];
    for (int i = 0; i < cells.length; i++) {
      boolean logged = after.cell(i) != Unchanged.CELL || before.cell(i) == null;
      cells[i] = logged ? after.cell(i) : before.cell(i);
    }
    return new Row(cells);
  }

  /**
   * Under its new key the sink has no value to keep, so we read it from the table. If that is newer
   * than this change, or the row is gone, then a later change in the log puts it right. Nothing
   * that passes, such as a lock, may decide the outcome: a replay would decide otherwise, too late.
   */
  private @Nullable Row readBack(
      PostgresRowDecoder decoder, PostgresLogMessage.Write write, Row after, LogListener listener)
      throws SQLException, InterruptedException {
    PostgresTuple now = Objects.requireNonNull(write.now()).keeping(decoder.kept());
    PostgresTuple old = Objects.requireNonNull(write.old()).keeping(decoder.kept());
    List<String> key = new ArrayList<>();
    for (int column : decoder.shape().key()) {
      key.add((now.hasText(column) ? now : old).text(column));
    }
    if (!decoder.isCurrent()) {
      listener.needsSnapshot(
          decoder.shape().table(), "a row changed its key, and DDL keeps us from reading it back");
      return after;
    }
    visibility.awaitStreamed(Integer.MAX_VALUE);
    while (true) {
      try {
        return reader
            .apply(decoder.table())
            .first(Select.among(List.of(key)))
            .map(after::over)
            .orElse(after);
      } catch (TableUnavailable unavailable) {
        if (unavailable.isChanged()) {
          return null;
        }
      }
    }
  }
}
