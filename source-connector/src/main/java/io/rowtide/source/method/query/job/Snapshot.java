package io.rowtide.source.method.query.job;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.Page;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits every row as a new generation, and builds the index. It resumes from the offset. */
final class Snapshot extends QueryJob {
  private static final Logger log = LoggerFactory.getLogger(Snapshot.class);

  private OpenTransactions.@Nullable Look look;

  /** Whether an event has opened the generation. Until then a restart must begin again. */
  private boolean opened;

  /** Set when all rows are out but none was left to flag as the last, so one is read again. */
  private boolean closing;

  /** The position of its last row so far. */
  private Position reached;

  Snapshot(PolledTable table, Work work) {
    super(table, work);
    reached = table.captured().state().cursorAt();
  }

  @Override
  Outcome step() throws SQLException, TableUnavailable {
    if (reading == null && !begin()) {
      return Outcome.WAITING;
    }
    Page page = Objects.requireNonNull(reading).next();
    List<Row> rows = closing ? page.rows().stream().limit(1).toList() : page.rows();
    boolean ends = closing || page.next() == null;
    if (rows.isEmpty() && !closing) {
      closing = true;
      reading = new PagedRead(table, table.plan().shape().key(), null, List.of());
      return Outcome.WORKED;
    } else if (rows.isEmpty()) {
      table.index().rebuild();
      table.captured().chain().resumeSnapshot(reached);
      emit(Op.TRUNCATE, null, true);
    }
    for (int i = 0; i < rows.size(); i++) {
      send(rows.get(i), ends && i == rows.size() - 1);
    }
    if (!ends) {
      table.captured().resumeAt(opened ? page.next() : List.of(), reached);
      return Outcome.WORKED;
    }
    log.info("Snapshot of {} is whole.", table.plan().id());
    table.captured().resumeAt(null);
    table
        .agenda()
        .scanned(
            beganMicros, work.now(), Math.min(beganMicros, table.captured().state().generation()));
    return Outcome.DONE;
  }

  private boolean begin() throws SQLException, TableUnavailable {
    List<String> after = Objects.requireNonNullElse(table.captured().state().cursor(), List.of());
    opened = !after.isEmpty();
    if (!opened
        && table.plan().cursor() != null
        && !table.agenda().isLoaded()
        && !setFirstWatermark()) {
      return false;
    }
    requireKeys();
    if (!opened) {
      table.captured().chain().openGeneration();
      table.captured().resumeAt(List.of());
      table.index().rebuild();
    }
    reading = new PagedRead(table, table.plan().shape().key(), null, after);
    return true;
  }

  /**
   * A first load is a thorough poll from the bottom. A transaction that is open now could hold any
   * cursor, and costs a second reading when it ends, so we give brief ones time to end first.
   */
  private boolean setFirstWatermark() throws SQLException, TableUnavailable {
    Optional<QueryTable.Versions> versions = table.plan().versions();
    if (versions.isPresent()) {
      table.startWatermarkAt(versions.get().oldestOpen());
      return true;
    } else if (look == null) {
      table.resetWatermark();
      sampleCursor();
      look = work.transactions().look();
    }
    Optional<Set<String>> lasting = work.transactions().lasting(look);
    if (lasting.isPresent()) {
      table.watermark().thoroughPollEnded(look.micros(), lasting.get());
    }
    return lasting.isPresent();
  }

  private void send(Row row, boolean last) {
    boolean flagged = table.plan().isFlagged(row);
    // The sweep takes a flagged row, unless this generation may have sent it before.
    boolean mayHaveSent =
        note(row, flagged) == TableIndex.Known.DIFFERENT || !table.index().isWhole();
    if (!flagged || last || mayHaveSent) {
      table.captured().chain().resumeSnapshot(reached);
      emit(flagged ? Op.DELETE : Op.SNAPSHOT, row, last);
      reached = table.captured().chain().last();
      opened = true;
    }
  }
}
