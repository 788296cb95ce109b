package io.rowtide.sink.apply;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.apply.admit.Batch.Admitted;
import io.rowtide.sink.apply.collapse.Edit;
import io.rowtide.sink.apply.collapse.Stamp;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.ledger.Contents;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.settings.WriteMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch does to a mirror, worked out before any SQL runs.
 *
 * @param truncate that which comes before the edits, if one does and takes effect
 * @param last that of the last event
 * @param firstLoad whether the mirror holds no row from before the snapshot
 * @param sweeps whether a snapshot ends here with rows from before it possibly left
 * @param contents the mirror's afterwards, if the edits add no row
 */
record Effect(
    @Nullable Stamp truncate,
    List<Edit> edits,
    Stamp last,
    boolean firstLoad,
    boolean sweeps,
    Counts counts,
    Contents contents) {

  /** How far the source's clock may be ahead of its worker's. */
  private static final long CLOCK_SKEW_MS = 60_000;

  /**
   * The effect of a batch that has events to apply.
   *
   * @param empty whether the mirror is known to have no row
   * @param shared whether other partitions write to the mirror, which then cannot be truncated
   */
  static Effect of(
      Batch batch,
      Attempt attempt,
      WriteMode mode,
      Contents before,
      boolean empty,
      boolean shared) {
    boolean sweeping = batch.scope().ending() == Scope.Ending.SWEEP;
    long oldestSeq = empty ? batch.admitted().get(0).seq() : before.oldestSeq();
    long flaggedSeq = before.flaggedSeq();
    Stamp stamp =
        new Stamp(
            0, before.sourceTimeMs(), Instant.now().truncatedTo(ChronoUnit.MICROS).toString());
    Stamp truncate = null;
    List<Edit> edits = new ArrayList<>(batch.admitted().size());
    long updated = 0;
    long deleted = 0;
    long flagged = attempt.unreadable();
    long incompleteUntilMs = before.incompleteUntilMs();
    for (Admitted admitted : batch.admitted()) {
      Change change = admitted.event().change();
      stamp =
          new Stamp(
              admitted.seq(),
              Math.max(stamp.timeMs(), admitted.event().sourceTimeMs()),
              stamp.syncedAt());
      if (admitted.event().offset() == attempt.deadLetter()) {
        flagged++;
        flaggedSeq = admitted.seq();
      } else if (change.op() != Op.TRUNCATE) {
        updated += change.op() == Op.UPDATE ? 1 : 0;
        deleted += change.op() == Op.DELETE ? 1 : 0;
        if (change.op() == Op.INSERT && change.row().isPartial()) {
          // The row had moved on before this was sent, and the events up to then will say so.
          incompleteUntilMs = admitted.event().timestampMs() + CLOCK_SKEW_MS;
        }
        edits.add(new Edit(change.op(), keyed(change), stamp, mayRepeat(change)));
      } else if (sweeping && !shared) {
        truncate = stamp;
        oldestSeq = admitted.seq();
      }
    }
    long sweepBelow = sweeping ? batch.sweepBelow() : 0;
    boolean sweeps = sweepBelow > (shared ? 0 : oldestSeq);
    boolean removes = mode == WriteMode.MIRROR && (sweeps || truncate != null || deleted > 0);
    boolean madeGood = flaggedSeq < batch.sweepBelow() && batch.scope().range() == null;
    return new Effect(
        truncate,
        edits,
        stamp,
        oldestSeq >= batch.progress().floor(),
        sweeps,
        new Counts(edits.size() - updated - deleted, updated, deleted, batch.duplicates(), flagged),
        new Contents(
            true,
            mode.word(),
            before.hasRows() && !removes,
            Math.max(oldestSeq, sweepBelow),
            truncate == null ? before.truncatedSeq() : truncate.seq(),
            madeGood ? 0 : flaggedSeq,
            0,
            stamp.timeMs(),
            incompleteUntilMs));
  }

  /** Only a chain tells a logged change from its replay. */
  private static boolean mayRepeat(Change change) {
    Link link = change.link();
    return change.op() == Op.SNAPSHOT
        || link == null
        || link.prev() == null
        || link.position().isRead();
  }

  private static Row keyed(Change change) {
    Row row = change.row();
    for (int index : change.shape().key()) {
      if (row.cell(index) == null || row.cell(index) == Unchanged.CELL) {
        throw new BadValue(
            "key column %s has no value. Check the transforms that the event passed through."
                .formatted(change.shape().columns().get(index).name()));
      }
    }
    return row;
  }
}
