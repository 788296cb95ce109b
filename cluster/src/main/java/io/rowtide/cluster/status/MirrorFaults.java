package io.rowtide.cluster.status;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.TablesHeldException;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.TableState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table's faults: those that its connectors have stored, and those that show only from outside.
 */
public final class MirrorFaults {
  private static final Set<FaultKind> PASSING =
      Set.of(FaultKind.OUTAGE, FaultKind.WAIT, FaultKind.LONG_WAIT);

  private MirrorFaults() {}

  /** A task that does not run cannot say that its outage or its wait is over. */
  public static List<Fault> atSource(MirroredTable mirror) {
    DeployedConnector source = mirror.source();
    boolean tries = source != null && !source.isHalted() && source.failure().isEmpty();
    return mirror.sourceFaults().stream()
        .filter(fault -> tries || !PASSING.contains(fault.kind()))
        .toList();
  }

  public static List<Fault> atSink(MirroredTable mirror) {
    return Stream.concat(mirror.sinkFaults().stream(), ofMirror(mirror).stream()).toList();
  }

  private static Optional<Fault> ofMirror(MirroredTable mirror) {
    LedgerSummary ledger = mirror.ledger();
    if (ledger == null) {
      return Optional.empty();
    }
    // A table that its source holds may be missing from the offset, or be owed a snapshot.
    boolean isSent = !mirror.isBlockedAtSource();
    if (isSent && mirror.departed() && !ledger.status().is(LedgerStatus.BLOCKED)) {
      return Optional.of(orphaned(ledger));
    }
    // The sink cannot name the table of a record that it cannot read.
    return ledger
        .fault()
        .map(fault -> new Fault(fault.kind(), mirror.table(), fault.cause(), fault.remedies()))
        .or(
            () ->
                isSent && hasLostSnapshot(mirror)
                    ? Optional.of(lostSnapshot(mirror.table()))
                    : Optional.empty());
  }

  public static Fault orphaned(LedgerSummary entry) {
    return LedgerStatus.orphaned(entry.source(), entry.shard()).fault().orElseThrow();
  }

  /**
   * A sink cannot write down that its target is away, so only its trace has that. The trace
   * outlasts the trouble, and is believed only while the ledger cannot be read or lacks events.
   */
  static List<Fault> ofWholeSink(DeployedConnector sink, List<MirroredTable> mirrors) {
    boolean plausible =
        !sink.isHalted()
            && mirrors.stream().anyMatch(each -> each.ledgerFailure() != null || each.awaitsSink());
    return sink.heldTablesTrace()
        .filter(unused -> plausible)
        .map(TablesHeldException::faultsOfAllTablesIn)
        .orElse(List.of());
  }

  /** A full refresh has no cursor to show that it is under way. */
  static boolean hasLostSnapshot(MirroredTable mirror) {
    TableState offset = mirror.offset();
    LedgerSummary ledger = mirror.ledger();
    DeployedConnector sink = mirror.sink();
    return offset != null
        && ledger != null
        && sink != null
        && ledger.mark() != null
        && mirror.hasApplied(offset)
        && !mirror.strategy().equals("full-refresh")
        && !sink.config().get("gaps.allowed", mirror.table()).equalsIgnoreCase("true")
        && offset.isLostTo(ledger.mark(), ledger.generation(), ledger.snapshotting());
  }

  private static Fault lostSnapshot(TableId table) {
    return Fault.of(
        FaultKind.GAP,
        table,
        "The mirror of %s does not hold the snapshot that its source has finished, as can happen after a worker was suspended."
            .formatted(table),
        Remedy.of(RemedyStep.RESNAPSHOT));
  }
}
