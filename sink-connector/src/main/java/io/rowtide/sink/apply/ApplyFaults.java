package io.rowtide.sink.apply;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/** The faults of writes that the target has refused. */
final class ApplyFaults {
  private ApplyFaults() {}

  /** For a refusal that is not the fault of any row. */
  static Fault refused(TableId table, StoreException failure) {
    return Fault.of(
        FaultKind.UNUSABLE_MIRROR,
        table,
        "Cannot write the mirror of %s: %s".formatted(table, failure.getMessage()),
        Remedy.of(RemedyStep.manual("put that right on the target")));
  }

  /** For the one event of a batch. */
  static StreamBlock rejected(
      StreamPartition stream, AdmittedBatch batch, BadValueException refusal, WriteMode mode) {
    Position skippable = StreamBlock.skippable(batch.first(), mode);
    List<Remedy> remedies = new ArrayList<>(refusal.remedies());
    if (skippable != null) {
      remedies.add(
          Remedy.when(
              "If the row is wrong",
              RemedyStep.manual("correct it at the source"),
              RemedyStep.RESNAPSHOT));
    }
    remedies.add(DeadLetters.REMEDY);
    return new StreamBlock(
        rowFault(stream, batch.events().offset(0), refusal, remedies), skippable);
  }

  /** The words for a dead letter's header. */
  static String deadLetter(StreamPartition stream, long offset, BadValueException refusal) {
    return rowFault(stream, offset, refusal, refusal.remedies()).message();
  }

  private static Fault rowFault(
      StreamPartition stream, long offset, BadValueException refusal, List<Remedy> remedies) {
    String cause =
        "Cannot write the row of %s at %s: %s"
            .formatted(stream.table(), stream.at(offset), refusal.getMessage());
    return new Fault(FaultKind.REJECTED_ROW, stream.table(), cause, remedies);
  }
}
