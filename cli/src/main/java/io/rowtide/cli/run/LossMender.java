package io.rowtide.cli.run;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.remedy.RecordedFault;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Asks for the snapshot that mends a gap or a lost log, in a run that nobody may be watching. A
 * loss that comes back within the hour, or before its snapshot has ended, is left to a person: it
 * has a cause that no snapshot cures, or someone means it.
 */
final class LossMender {
  private static final Duration SPACING = Duration.ofHours(1);

  /** How long a source's fault may outlast the request, and a sink's the snapshot. */
  private static final Duration SOURCE_PATIENCE = Duration.ofSeconds(15);

  private static final Duration SINK_PATIENCE = Duration.ofMinutes(1);

  private static final class Attempt {
    private final RecordedFault loss;
    private final Instant asked = Instant.now();
    private Instant busy = asked;
    private boolean succeeded;

    Attempt(RecordedFault loss) {
      this.loss = loss;
    }
  }

  private final ConnectCluster cluster;
  private final boolean asks;
  private final Supplier<ReplicationFile> currentFile;
  private final Consumer<String> out;
  private final Map<String, Attempt> attempts = new HashMap<>();

  /** Unless it {@code asks}, it only waits for the snapshots that someone else has asked for. */
  LossMender(
      ConnectCluster cluster,
      boolean asks,
      Supplier<ReplicationFile> currentFile,
      Consumer<String> out) {
    this.cluster = cluster;
    this.asks = asks;
    this.currentFile = currentFile;
    this.out = out;
  }

  /** Notes which snapshots have done their work. */
  void see(List<MirroredTable> mirrors) {
    for (Attempt attempt : attempts.values()) {
      attempt.succeeded |=
          attempt.loss.mirrorsAmong(mirrors).stream()
              .anyMatch(
                  mirror ->
                      !mirror.isHeld() && !mirror.awaitsSnapshot() && mirror.ledger() != null);
    }
    attempts.values().removeIf(each -> each.succeeded && isPast(each.asked, SPACING));
  }

  /**
   * Asks for a snapshot if that is called for. Returns whether one is on its way to mend the fault.
   */
  boolean mends(RecordedFault fault) {
    if (!isLoss(fault)) {
      return false;
    }
    boolean atSink = fault.connector().isSink();
    boolean snapshotting =
        atSink && fault.mirrors().stream().anyMatch(MirroredTable::awaitsSnapshot);
    Attempt attempt = attempts.get(fault.subject());
    if (!asks) {
      return snapshotting;
    } else if (attempt == null) {
      // Connectors that are starting may yet find the loss mended.
      return snapshotting
          || !connectorsOf(fault).allMatch(DeployedConnector::isRunning)
          || (isStillWanted(fault) && ask(fault));
    } else if (snapshotting) {
      attempt.busy = Instant.now();
      return true;
    }
    return !attempt.succeeded && !isPast(attempt.busy, atSink ? SINK_PATIENCE : SOURCE_PATIENCE);
  }

  /** A pause is someone's decision, and with any other fault beside it a snapshot may be wrong. */
  private static boolean isLoss(RecordedFault fault) {
    Predicate<Fault> ofLoss =
        each -> each.kind() == FaultKind.GAP || each.kind() == FaultKind.LOG_LOST;
    return ofLoss.test(fault.fault())
        && fault.isMendedBySnapshot()
        && connectorsOf(fault).noneMatch(DeployedConnector::isHalted)
        && fault.mirrors().stream()
            .flatMap(mirror -> mirror.sourceFaults().stream())
            .filter(other -> other.table() == null || fault.connector().isSink())
            .allMatch(fault.fault()::equals);
  }

  /**
   * A user who has taken a table out of the file, and dropped its mirror, does not want it back.
   */
  private boolean isStillWanted(RecordedFault fault) {
    TableId table = fault.fault().table();
    try {
      return table == null
          || currentFile.get().streamOf(table).filter(stream -> !stream.disabled()).isPresent();
    } catch (UserException | UncheckedIOException beingEdited) {
      return false;
    }
  }

  private static Stream<DeployedConnector> connectorsOf(RecordedFault fault) {
    return fault.mirrors().stream().flatMap(MirroredTable::connectors);
  }

  private boolean ask(RecordedFault fault) {
    Attempt attempt = new Attempt(fault);
    attempts.put(fault.subject(), attempt);
    try {
      cluster.resnapshot(fault.mirrors(), fault.fault().table() == null);
      return true;
    } catch (ConnectRestException refused) {
      out.accept(
          "Cannot ask for a snapshot of %s. %s".formatted(fault.subject(), refused.getMessage()));
      attempt.busy = Instant.EPOCH;
      return false;
    }
  }

  private static boolean isPast(Instant since, Duration time) {
    return since.plus(time).isBefore(Instant.now());
  }
}
