package io.rowtide.sink.apply.admit;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.sink.intake.EventBatch;
import io.rowtide.sink.intake.EventQueue;
import io.rowtide.sink.ledger.StreamProgress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The result of admitting a run of events: what one transaction does. The events to apply have one
 * shape and scope. Only the first can be a truncate or open a full refresh, and only the last can
 * end a snapshot.
 */
public final class AdmittedBatch {
  private final boolean gapsAllowed;
  private final long[] seqs;
  private @Nullable EventBatch events;
  private int admitted;
  private int duplicates;
  private int judged;
  private long sweepBelow;
  private StreamProgress progress;
  private @Nullable Gap gap;
  private @Nullable Gap closed;

  private AdmittedBatch(int most, StreamProgress progress, @Nullable Gap gap, boolean gapsAllowed) {
    this.progress = progress;
    this.gap = gap;
    this.gapsAllowed = gapsAllowed;
    seqs = new long[most];
  }

  /**
   * Judges events from the first on, for as long as one transaction can take them.
   *
   * @param limit the most events to apply
   * @param gap the gap that is open before them
   */
  public static AdmittedBatch admit(
      EventQueue queue,
      int limit,
      StreamProgress progress,
      @Nullable Gap gap,
      boolean gapsAllowed) {
    AdmittedBatch batch =
        new AdmittedBatch(Math.min(limit, queue.size()), progress, gap, gapsAllowed);
    for (EventBatch next : queue) {
      if (!batch.take(next)) {
        break;
      }
    }
    return batch;
  }

  /** How many events were judged, whatever the result. */
  public int judged() {
    return judged;
  }

  /** How many of them are to be applied. */
  public int size() {
    return admitted;
  }

  public int duplicates() {
    return duplicates;
  }

  /** The events to apply. There must be one, as for all that describes them. */
  public EventBatch events() {
    return Objects.requireNonNull(events);
  }

  /** The {@code _seq} of an event's row. */
  public long seq(int event) {
    return seqs[event];
  }

  public StreamProgress progress() {
    return progress;
  }

  /** See {@link AdmissionResult.Apply}. */
  public long sweepBelow() {
    return sweepBelow;
  }

  /** The gap that is open after the events. */
  public @Nullable Gap gap() {
    return gap;
  }

  /** A gap that the events closed. */
  public @Nullable Gap closed() {
    return closed;
  }

  public Change first() {
    return events().change(0);
  }

  /** The generation of the last event. */
  public long generation() {
    return generationOf(events().change(admitted - 1));
  }

  public Scope scope() {
    return scopeOf(first());
  }

  /** Whether the events are rows of a full refresh. */
  public boolean swaps() {
    return scope().ending() == Scope.Ending.SWAP;
  }

  public boolean endsSnapshot() {
    return events().change(admitted - 1).endsSnapshot();
  }

  /** Whether all that there is to apply is a truncate that was logged, and ends no snapshot. */
  public boolean onlyTruncates() {
    return admitted == 1 && first().op() == Op.TRUNCATE && !endsSnapshot() && !swaps();
  }

  /** Returns whether it has judged them all. */
  private boolean take(EventBatch next) {
    for (int i = 0; i < next.size(); i++, judged++) {
      if (admitted == seqs.length || (admitted > 0 && endsSnapshot())) {
        return false;
      }
      Change change = next.change(i);
      long offset = next.offset(i);
      // Events can still be waiting when the records after them are found to be gone.
      boolean precedes =
          gap != null && gap.cause() == GapCause.RECORDS_REMOVED && offset < gap.offset();
      Gap open = precedes ? null : gap;
      AdmissionResult result =
          judge(change, next.place(i).settled(), open == null ? null : open.cause());
      if (result instanceof AdmissionResult.Apply apply) {
        if (admitted > 0 && !(events().takes(next.shape(), next.hidden()) && joins(change))) {
          return false;
        }
        progress = apply.next();
        sweepBelow = apply.sweepBelow();
        seqs[admitted++] = progress.seq();
        close(open);
        int followers = gap == null ? admitFollowers(next, i) : 0;
        add(next, i, i + followers + 1);
        i += followers;
      } else if (result instanceof AdmissionResult.AfterGap found) {
        gap =
            gap == null
                ? new Gap(offset, found.cause())
                : new Gap(gap.offset(), gap.cause().then(found.cause()));
      } else {
        duplicates++;
        if (open != null && open.cause() == GapCause.TOPIC_SHORTENED && isAtMark(change)) {
          // The new topic has the chain too, as a copy in another cluster does.
          close(open);
        }
      }
    }
    return true;
  }

  /** Admits the unbroken run after an event that was applied, which needs no further judging. */
  private int admitFollowers(EventBatch next, int leader) {
    int last = leader;
    while (last + 1 < next.size()
        && admitted < seqs.length
        && Admission.onlyMovesMark(next.change(last), next.change(last + 1))) {
      last++;
      seqs[admitted] = Admission.seqAfter(seqs[admitted - 1], next.change(last));
      admitted++;
    }
    Link link = next.change(last).link();
    if (last > leader && link != null) {
      progress = progress.movedTo(link.position(), next.place(last).settled(), seqs[admitted - 1]);
    }
    judged += last - leader;
    return last - leader;
  }

  private void add(EventBatch next, int from, int to) {
    if (events == null) {
      events = new EventBatch(next.shape(), next.hidden());
    }
    events.addAll(next, from, to);
  }

  private void close(@Nullable Gap open) {
    if (open != null) {
      closed = open;
      gap = null;
    }
  }

  private AdmissionResult judge(Change change, long offset, @Nullable GapCause open) {
    Link link = change.link();
    boolean chained = link != null && link.prev() != null;
    if (open == GapCause.RECORDS_REMOVED && !chained && generationOf(change) <= progress.seq()) {
      // With no chain, only a later snapshot makes up for the removed records.
      return new AdmissionResult.AfterGap(open);
    }
    boolean recreated = open == GapCause.TOPIC_RECREATED || open == GapCause.TOPIC_SHORTENED;
    return Admission.admit(
        recreated ? progress.withTopicRecreated() : progress, change, offset, gapsAllowed);
  }

  private boolean isAtMark(Change change) {
    Link link = change.link();
    return link != null && link.position().equals(progress.mark());
  }

  private boolean joins(Change next) {
    return next.op() != Op.TRUNCATE
        && scope().equals(scopeOf(next))
        && (!swaps() || generationOf(first()) == generationOf(next));
  }

  private static Scope scopeOf(Change change) {
    Link link = change.link();
    return link == null ? Scope.SWEEP : link.scope();
  }

  private static long generationOf(Change change) {
    Link link = change.link();
    return link == null ? 0 : link.generation();
  }
}
