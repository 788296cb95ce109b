package io.rowtide.sink.apply.admit;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.sink.intake.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts on a run of events: what one transaction does. The events to apply have one shape
 * and scope. Only the first can be a truncate or open a full refresh, and only the last can end a
 * snapshot.
 *
 * @param size how many events were judged, whatever the verdict
 * @param hole the gap that is open after them
 * @param closed a gap that they closed
 */
public record Batch(
    int size,
    List<Admitted> admitted,
    int duplicates,
    Progress progress,
    long sweepBelow,
    @Nullable Hole hole,
    @Nullable Hole closed) {

  /** An event to apply, and its row's {@code _seq}. */
  public record Admitted(Event event, long seq) {}

  /** The first event that did not fit since the last that did. */
  public record Hole(long offset, Misfit misfit) {}

  /** The first change to apply. There must be one. */
  public Change first() {
    return admitted.get(0).event().change();
  }

  /** The labels of the events' hidden columns. */
  public Map<String, String> hidden() {
    return admitted.get(0).event().hidden();
  }

  /** The generation of the last event to apply. */
  public long generation() {
    return generationOf(admitted.get(admitted.size() - 1).event().change());
  }

  public Scope scope() {
    return scopeOf(first());
  }

  public boolean endsSnapshot() {
    return admitted.get(admitted.size() - 1).event().change().endsSnapshot();
  }

  /** Whether all that there is to apply is a truncate that was logged, and ends no snapshot. */
  public boolean onlyTruncates() {
    return admitted.size() == 1
        && first().op() == Op.TRUNCATE
        && !endsSnapshot()
        && scope().ending() != Scope.Ending.SWAP;
  }

  /** Judges events from the first on, for as long as one transaction can take them. */
  public static Batch admit(
      Iterable<Event> events,
      int limit,
      Progress progress,
      @Nullable Hole hole,
      boolean gapsAllowed) {
    List<Admitted> admitted = new ArrayList<>();
    Change first = null;
    Hole closed = null;
    int size = 0;
    int duplicates = 0;
    long sweepBelow = 0;
    boolean ended = false;
    for (Event event : events) {
      if (admitted.size() == limit || ended) {
        break;
      }
      Hole open = hole == null || precedes(event, hole) ? null : hole;
      Verdict verdict = judge(event, progress, open, gapsAllowed);
      if (verdict instanceof Verdict.Apply apply) {
        if (first == null) {
          first = event.change();
        } else if (!joins(first, event.change())
            || !admitted.get(0).event().hidden().equals(event.hidden())) {
          break;
        }
        progress = apply.next();
        sweepBelow = apply.sweepBelow();
        ended = event.change().endsSnapshot();
        admitted.add(new Admitted(event, progress.seq()));
        if (open != null) {
          closed = open;
          hole = null;
        }
      } else if (verdict instanceof Verdict.Gap gap) {
        hole =
            hole == null
                ? new Hole(event.offset(), gap.misfit())
                : new Hole(hole.offset(), hole.misfit().then(gap.misfit()));
      } else {
        duplicates++;
        if (open != null && open.misfit() == Misfit.TOPIC_SHORTENED && isAtMark(event, progress)) {
          // The new topic has the chain too, as a copy in another cluster does.
          closed = open;
          hole = null;
        }
      }
      size++;
    }
    return new Batch(size, admitted, duplicates, progress, sweepBelow, hole, closed);
  }

  /** Events can still be waiting when the records after them are found to be gone. */
  private static boolean precedes(Event event, Hole hole) {
    return hole.misfit() == Misfit.RECORDS_REMOVED && event.offset() < hole.offset();
  }

  private static Verdict judge(
      Event event, Progress progress, @Nullable Hole hole, boolean gapsAllowed) {
    Misfit misfit = hole == null ? null : hole.misfit();
    Link link = event.change().link();
    boolean chained = link != null && link.prev() != null;
    if (misfit == Misfit.RECORDS_REMOVED
        && !chained
        && generationOf(event.change()) <= progress.seq()) {
      // With no chain, only a later snapshot makes up for them.
      return new Verdict.Gap(misfit);
    }
    boolean recreated = misfit == Misfit.TOPIC_RECREATED || misfit == Misfit.TOPIC_SHORTENED;
    return Admission.admit(
        recreated ? progress.withTopicRecreated() : progress,
        event.change(),
        event.offset(),
        gapsAllowed);
  }

  private static boolean isAtMark(Event event, Progress progress) {
    Link link = event.change().link();
    return link != null && link.position().equals(progress.mark());
  }

  private static boolean joins(Change first, Change next) {
    Scope scope = scopeOf(next);
    return next.op() != Op.TRUNCATE
        && first.shape().equals(next.shape())
        && scopeOf(first).equals(scope)
        && (scope.ending() != Scope.Ending.SWAP || generationOf(first) == generationOf(next));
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
