package io.rowtide.sink.apply.admit;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.sink.ledger.SnapshotCoverage;
import io.rowtide.sink.ledger.StreamProgress;
import org.jspecify.annotations.Nullable;

/** Judges an event against a mirror's progress. A pure function. */
public final class Admission {
  private static final AdmissionResult DUPLICATE = new AdmissionResult.Duplicate();

  private Admission() {}

  /**
   * What to do with the change at a Kafka offset.
   *
   * @param gapsAllowed whether the user expects events to be missing
   */
  public static AdmissionResult admit(
      StreamProgress state, Change change, long offset, boolean gapsAllowed) {
    Link link = change.link();
    Position prev = link == null ? null : link.prev();
    if (link == null || prev == null) {
      return byOffset(state, change, offset, gapsAllowed);
    }
    Position mark = state.mark();
    if (mark != null && !link.position().isAfter(mark)) {
      return isRival(link, mark) && offset > state.offset()
          ? new AdmissionResult.AfterGap(GapCause.RIVAL_SOURCE)
          : DUPLICATE;
    }
    boolean newChain = prev.equals(Position.START);
    long needed = newChain ? 0 : state.neededGeneration();
    GapCause cause = newChain ? null : gapBefore(state, link, prev);
    if (cause != null) {
      // Whoever allows gaps has not agreed to lose all rows. Only a later snapshot makes that good.
      boolean lost = cause == GapCause.RUN_LOST || cause == GapCause.MIRROR_LOST;
      boolean allowed = gapsAllowed && (!lost || (link.generation() >= needed && !isRange(link)));
      boolean rebuilds = link.opensGeneration() && !isRange(link);
      if (!rebuilds && !allowed) {
        return new AdmissionResult.AfterGap(cause);
      }
      needed = rebuilds ? link.generation() : 0;
    } else if (isRange(link)) {
      needed = 0;
    }
    SnapshotCoverage coverage =
        (newChain ? SnapshotCoverage.NONE : state.coverage())
            .after(link, mark == null ? Position.START : mark);
    // A full refresh counts its rows, and an empty table has none to miss.
    boolean unbroken =
        coverage.isUnbroken()
            || gapsAllowed
            || link.scope().ending() == Scope.Ending.SWAP
            || change.op() == Op.TRUNCATE;
    boolean ends = change.endsSnapshot() && unbroken;
    boolean begins =
        newChain
            || link.opensGeneration()
            || (link.generation() > state.generation() && !gapsAllowed);
    StreamProgress next =
        new StreamProgress(
            link.position(),
            offset,
            state.seq(),
            state.generation(),
            state.floor(),
            needed,
            !ends && (begins || state.snapshotting()),
            ends ? SnapshotCoverage.wholeAt(link.position()) : coverage);
    return apply(next, change, ends);
  }

  /**
   * Whether a change comes straight after one that was applied, and does nothing to the progress
   * but move it on. Most do, and need no judging of their own.
   */
  static boolean onlyMovesMark(Change applied, Change next) {
    Link before = applied.link();
    Link link = next.link();
    return before != null
        && before.prev() != null
        && link != null
        && before.position().equals(link.prev())
        && link.position().isAfter(before.position())
        && link.generation() == before.generation()
        && link.scope().equals(before.scope())
        && !link.opensGeneration()
        && link.resumes() == null
        && next.op() != Op.TRUNCATE
        && !applied.endsSnapshot()
        && !next.endsSnapshot();
  }

  /** It rises whatever the source's clock does, so every older row is below a later floor. */
  static long seqAfter(long lastSeq, Change change) {
    return Math.max(seqOf(change), lastSeq + 1);
  }

  /** The change's place in time. Without a link, the source's clock stands in for it. */
  public static long seqOf(Change change) {
    Link link = change.link();
    return link == null ? change.sourceTimeMs() * 1000 : link.seq();
  }

  /** An older lineage that begins a snapshot, or still writes after the mark's began. */
  private static boolean isRival(Link link, Position mark) {
    return link.position().lineage() < mark.lineage()
        && (link.opensGeneration() || link.seq() > mark.lineage());
  }

  /** A prev below the mark is no hole: a restarted source links to its stored offset. */
  private static @Nullable GapCause gapBefore(StreamProgress state, Link link, Position prev) {
    Position mark = state.mark();
    if (mark == null) {
      return state.neededGeneration() > 0 ? GapCause.MIRROR_LOST : GapCause.START_MISSING;
    } else if (isOfLostRun(state, link)) {
      return GapCause.RUN_LOST;
    } else if (prev.isAfter(mark) || joinsRunLate(state, link)) {
      return GapCause.EVENTS_MISSING;
    } else if (state.coverage().lacksRowsBefore(link, mark)) {
      return GapCause.SNAPSHOT_ROWS_MISSING;
    } else if (link.scope().rangeSweep() != null && link.seq() <= state.seq()) {
      // The mirror's numbers run ahead of the source's, so an old row could be above the floor.
      return GapCause.RANGE_UNKNOWN;
    }
    boolean abandons =
        link.generation() < state.neededGeneration()
            || (isRange(link) && state.neededGeneration() > 0 && state.snapshotting());
    return abandons ? GapCause.SNAPSHOT_ABANDONED : null;
  }

  /** Such a generation says nothing of the other rows, and so makes up for no lost event. */
  private static boolean isRange(Link link) {
    return link.scope().range() != null;
  }

  private static boolean isOfLostRun(StreamProgress state, Link link) {
    return link.scope().ending() == Scope.Ending.SWAP
        && link.generation() == state.generation()
        && link.generation() < state.neededGeneration();
  }

  private static boolean joinsRunLate(StreamProgress state, Link link) {
    return link.scope().ending() == Scope.Ending.SWAP
        && !link.opensGeneration()
        && link.generation() != state.generation();
  }

  /** With no chain, a partition is taken in order, and its offset is the mark. */
  private static AdmissionResult byOffset(
      StreamProgress state, Change change, long offset, boolean gapsAllowed) {
    Link link = change.link();
    long generation = link == null ? 0 : link.generation();
    if (offset <= state.offset()) {
      if (seqOf(change) <= state.seq()) {
        return DUPLICATE;
      } else if (generation <= state.seq() && !gapsAllowed) {
        return new AdmissionResult.AfterGap(GapCause.TOPIC_RECREATED);
      }
    }
    if (link != null && isOfLostRun(state, link)) {
      return new AdmissionResult.AfterGap(GapCause.RUN_LOST);
    } else if (link != null && joinsRunLate(state, link) && !gapsAllowed) {
      return new AdmissionResult.AfterGap(GapCause.START_MISSING);
    }
    long needed = offset == 0 ? 0 : state.neededGeneration();
    return generation < needed
        ? new AdmissionResult.AfterGap(GapCause.MIRROR_LOST)
        : apply(
            new StreamProgress(
                null,
                offset,
                state.seq(),
                state.generation(),
                state.floor(),
                needed,
                false,
                SnapshotCoverage.NONE),
            change,
            change.endsSnapshot());
  }

  /** Takes the progress with its mark moved on, and numbers the event. */
  private static AdmissionResult apply(StreamProgress state, Change change, boolean endsSnapshot) {
    Link link = change.link();

    long seq = seqAfter(state.seq(), change);
    long generation = state.generation();
    long floor = state.floor();
    long sweepBelow = 0;
    if (link != null && (link.opensGeneration() || joinsRunLate(state, link))) {
      generation = link.generation();
      floor = seq;
    }
    if (link != null && endsSnapshot) {
      sweepBelow = link.generation() == generation ? floor : link.generation();
    }
    return new AdmissionResult.Apply(
        new StreamProgress(
            state.mark(),
            state.offset(),
            seq,
            generation,
            floor,
            state.neededGeneration(),
            state.snapshotting(),
            state.coverage()),
        sweepBelow);
  }
}
