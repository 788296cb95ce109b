package io.rowtide.sink.apply;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.apply.admit.AdmittedBatch;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.intake.DeadLetters;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;

/** The faults of writes that have failed. */
final class ApplyFaults {
  private static final int FRAMES = 8;

  private ApplyFaults() {}

  /** The message of an exception that is not the sink's own may quote a value, and is left out. */
  static Fault of(TableId table, RuntimeException failure) {
    if (failure instanceof TableBlockedException blocked) {
      return blocked.faultOf(table);
    }
    String cause = "Cannot write the mirror of %s: ".formatted(table);
    if (failure instanceof ConnectException) {
      return Fault.of(FaultKind.OTHER, table, cause + failure.getMessage());
    }
    String frames =
        Arrays.stream(failure.getStackTrace())
            .limit(FRAMES)
            .map(frame -> " at " + frame)
            .collect(Collectors.joining(","));
    return Fault.of(
        FaultKind.OTHER,
        table,
        cause + failure.getClass().getName() + frames + ".",
        Remedy.of(RemedyStep.manual("report this message as a bug")));
  }

  /** Returns false for a conflict. If the ledger refuses, the task finds that out again. */
  static boolean record(MirrorWriter writer, Fault fault) throws StoreException {
    try {
      return writer.entry().status().fault().equals(Optional.of(fault))
          || writer.block(fault).isCommitted();
    } catch (StoreException failure) {
      if (failure.isTransient()) {
        throw failure;
      }
      return true;
    }
  }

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
