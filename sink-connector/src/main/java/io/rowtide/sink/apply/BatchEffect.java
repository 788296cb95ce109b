package io.rowtide.sink.apply;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.apply.collapse.TransactionChanges;
import io.rowtide.sink.intake.EventBatch;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.EventStamp;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a batch does to a mirror, worked out before anything is written.
 *
 * @param truncate that which comes before the changes to rows, if one does and takes effect
 * @param last that of the last event
 * @param firstLoad whether the mirror holds no row from before the snapshot
 * @param sweeps whether a snapshot ends here with rows from before it possibly left
 * @param contents the mirror's afterwards, if the changes add no row
 */
record BatchEffect(
    @Nullable EventStamp truncate,
    TransactionChanges rows,
    EventStamp last,
    boolean firstLoad,
    boolean sweeps,
    ChangeCounts counts,
    MirrorContents contents) {

  /** How far the source's clock may be ahead of its worker's. */
  private static final long CLOCK_SKEW_MS = 60_000;

  /**
   * The effect of a batch that has events to apply.
   *
   * @param empty whether the mirror is known to have no row
   * @param shared whether other partitions write to the mirror, which then cannot be truncated
   */
  static BatchEffect of(
      AdmittedBatch batch,
      WriteAttempt attempt,
      WriteMode mode,
      MirrorContents before,
      boolean empty,
      boolean shared) {
    EventBatch events = batch.events();
    String syncedAt = Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
    boolean sweeping = batch.scope().ending() == Scope.Ending.SWEEP;
    boolean deadLetter = attempt.firstIsDeadLetter();
    boolean opensWithTruncate = !deadLetter && batch.first().op() == Op.TRUNCATE;
    long timeMs = Math.max(before.sourceTimeMs(), events.sourceTimeMs(0));
    EventStamp truncate =
        opensWithTruncate && sweeping && !shared
            ? new EventStamp(batch.seq(0), timeMs, syncedAt)
            : null;

    Scope.RangeSweep rangeSweep = batch.scope().rangeSweep();
    // The row of a range's sweep is only there to carry it.
    int from = rangeSweep != null ? batch.size() : deadLetter || opensWithTruncate ? 1 : 0;
    long[] seqs = new long[batch.size() - from];
    long[] timesMs = new long[seqs.length];
    long updated = 0;
    long deleted = 0;
    long incompleteUntilMs = before.incompleteUntilMs();
    for (int event = from; event < batch.size(); event++) {
      Change change = events.change(event);
      timeMs = Math.max(timeMs, events.sourceTimeMs(event));
      seqs[event - from] = batch.seq(event);
      timesMs[event - from] = timeMs;
      updated += change.op() == Op.UPDATE ? 1 : 0;
      deleted += change.op() == Op.DELETE ? 1 : 0;
      if (change.op() == Op.INSERT && change.row().isPartial()) {
        // The row had moved on before this was sent, and the events up to then will say so.
        incompleteUntilMs = events.timestampMs(event) + CLOCK_SKEW_MS;
      }
    }

    long oldestSeq = empty || truncate != null ? batch.seq(0) : before.oldestSeq();
    long flaggedSeq = deadLetter ? batch.seq(0) : before.flaggedSeq();
    long sweepBelow = sweeping ? batch.sweepBelow() : 0;
    boolean sweeps = sweepBelow > (shared ? 0 : oldestSeq);
    boolean removes =
        mode == WriteMode.MIRROR
            && (sweeps || rangeSweep != null || truncate != null || deleted > 0);
    boolean madeGood = flaggedSeq < batch.sweepBelow() && batch.scope().range() == null;
    return new BatchEffect(
        truncate,
        new TransactionChanges(events.changes().slice(from, batch.size()), seqs, timesMs, syncedAt),
        new EventStamp(batch.seq(batch.size() - 1), timeMs, syncedAt),
        oldestSeq >= batch.progress().floor(),
        sweeps,
        new ChangeCounts(
            seqs.length - updated - deleted,
            updated,
            deleted,
            batch.duplicates(),
            attempt.unreadable() + (deadLetter ? 1L : 0L)),
        new MirrorContents(
            true,
            mode.word(),
            before.hasRows() && !removes,
            Math.max(oldestSeq, sweepBelow),
            truncate == null ? before.truncatedSeq() : truncate.seq(),
            madeGood ? 0 : flaggedSeq,
            0,
            timeMs,
            incompleteUntilMs));
  }
}
