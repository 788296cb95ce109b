package io.rowtide.cli.command;

import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.core.fault.FaultKind;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Snapshots the tables that {@code verify} has found to differ, and waits for their mirrors. */
record MirrorRepair(FilePipeline pipeline, StreamSelection tables, PrintWriter out) {
  private static final Duration LIMIT = Duration.ofDays(1);

  /** How long a sink may stay blocked once the whole snapshot is in its topic. */
  private static final Duration UNBLOCKING = Duration.ofMinutes(2);

  void run() {
    if (pipeline.cluster().isEmpty()) {
      pipeline.requireState("repair");
      pipeline.localRun(tables, true, true, out).run();
      return;
    }
    out.printf("Waiting for %s.%n", String.join(", ", pipeline.applied().resnapshot(tables)));
    Map<String, Instant> sent = new HashMap<>();
    if (!Waiter.until(
        LIMIT,
        Duration.ofSeconds(1),
        () ->
            pipeline.applied().mirrors().stream()
                .filter(tables)
                .allMatch(mirror -> isRepaired(mirror, sent)))) {
      throw new UserException("The snapshots have not ended. See status, and verify again.");
    }
  }

  /** Until the snapshot is out, a gap may be just what it is to mend. */
  private boolean isRepaired(MirroredTable mirror, Map<String, Instant> sentAt) {
    boolean sent = mirror.hasSentLatestSnapshot();
    boolean overdue =
        sent
            && sentAt
                .computeIfAbsent(mirror.topic(), unused -> Instant.now())
                .plus(UNBLOCKING)
                .isBefore(Instant.now());
    boolean stuck =
        mirror.isHeld()
            && (overdue
                || mirror.faults().stream().anyMatch(fault -> fault.kind() != FaultKind.GAP));
    String reason = new StateExplainer(pipeline.wording()).reason(mirror).orElse("");
    if (mirror.connectors().anyMatch(each -> each.isHalted() || each.failure().isPresent())) {
      throw new UserException(
          "The snapshot of %s has been asked for, but its connectors are not running. %s%n%s"
              .formatted(mirror.table(), pipeline.wording().resume(), reason)
              .strip());
    } else if (stuck) {
      throw new UserException(
          "The snapshot of %s has been asked for, but the table is held. %s"
              .formatted(mirror.table(), reason));
    } else if (mirror.ledgerProblem() != null && sent && !mirror.isLedgerBusy()) {
      throw new UserException(mirror.ledgerProblem());
    }
    return sent && mirror.hasApplied(Objects.requireNonNull(mirror.offset()));
  }
}
