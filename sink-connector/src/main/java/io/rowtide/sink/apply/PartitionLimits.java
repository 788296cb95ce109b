package io.rowtide.sink.apply;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.apply.admit.Admission;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.MirrorState;

/**
 * The limits of a table that is spread over partitions. They have no order between them, so nothing
 * that concerns all rows can be put in its place.
 */
final class PartitionLimits {
  private final StreamPartition stream;
  private final TableId mirror;
  private final boolean several;
  private final long truncatedElsewhere;

  PartitionLimits(StreamPartition stream, MirrorState state, boolean severalAssigned) {
    this.stream = stream;
    mirror = state.id();
    several = severalAssigned || state.entries().size() > 1;
    truncatedElsewhere =
        state.entries().stream()
            .filter(entry -> entry.stream().partition() != stream.partition())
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
  void refuseTruncates(AdmittedBatch batch) {
    for (Change change : batch.events().changes().changes()) {
      boolean truncates = change.op() == Op.TRUNCATE && !change.endsSnapshot();
      // Another partition's task may have truncated before it knew of this one.
      if (batch.swaps()) {
        throw new TableBlockedException(refusal(FaultKind.UNUSABLE_MIRROR, "a full refresh"));
      } else if (truncates || Admission.seqOf(change) < truncatedElsewhere) {
        throw new TableBlockedException(refusal(FaultKind.UNUSABLE_MIRROR, "a truncate"));
      }
    }
  }

  /**
   * This passes by itself if the other partitions were only behind, as a gap does with a replay.
   */
  Fault sweepRefusal() {
    return refusal(FaultKind.GAP, "the end of a snapshot");
  }

  private Fault refusal(FaultKind kind, String what) {
    return Fault.of(
        kind,
        stream.table(),
        "Cannot apply %s of %s: topic %s spreads the table over several partitions, so the sink cannot tell which rows came before it. A table that is kept to one partition has no such limit."
            .formatted(what, stream.table(), stream.topic()),
        Remedy.of(
            StreamPartition.removal(stream.name(), "drop the mirror " + mirror),
            RemedyStep.RESNAPSHOT));
  }
}
