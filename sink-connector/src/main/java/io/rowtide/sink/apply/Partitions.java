package io.rowtide.sink.apply;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.admit.Admission;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.apply.admit.Batch.Admitted;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.intake.Source;

/**
 * The limits of a table that is spread over partitions. They have no order between them, so nothing
 * that concerns all rows can be put in its place.
 */
final class Partitions {
  private final Source source;
  private final TableId mirror;
  private final boolean several;
  private final long truncatedElsewhere;

  Partitions(Source source, Survey survey, boolean severalAssigned) {
    this.source = source;
    mirror = survey.id();
    several = severalAssigned || survey.entries().size() > 1;
    truncatedElsewhere =
        survey.entries().stream()
            .filter(entry -> entry.partition() != source.partition())
            .mapToLong(entry -> entry.contents().truncatedSeq())
            .max()
            .orElse(0);
  }

  /** Whether other partitions may hold this change's neighbours. */
  boolean share(Change change) {
    Link link = change.link();
    return several && (link == null || link.prev() == null);
  }

  /** The truncate that stands for an empty table's snapshot is left to that snapshot's sweep. */
  void refuseTruncates(Batch batch) {
    for (Admitted admitted : batch.admitted()) {
      Change change = admitted.event().change();
      boolean truncates = change.op() == Op.TRUNCATE && !change.endsSnapshot();
      // Another partition's task may have truncated before it knew of this one.
      if (batch.scope().ending() == Scope.Ending.SWAP) {
        throw refusal("a full refresh", "");
      } else if (truncates || Admission.seqOf(change) < truncatedElsewhere) {
        throw refusal("a truncate", "");
      }
    }
  }

  Blocked refuseSweep() {
    return refusal(
        "the end of a snapshot",
        "If the other partitions were only behind, restart the task. If not: ");
  }

  private Blocked refusal(String what, String firstRemedy) {
    return new Blocked(
        "Cannot apply %s of %s: topic %s spreads the table over several partitions, so the sink cannot tell which rows came before it. %sDrop the mirror %s, change snapshot.version on the source, and restart the task. A table that is kept to one partition has no such limit."
            .formatted(what, source.table(), source.topic(), firstRemedy, mirror));
  }
}
