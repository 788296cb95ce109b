package io.rowtide.cluster.remedy;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTable.State;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sees whether a fault's tables go on after its remedy. Each instance waits once. */
public final class RecoveryWait {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** The events that waited may hold the table again, so it gets this long to pass them. */
  private static final Duration CATCHING_UP = Duration.ofSeconds(10);

  /** A sink that tried between two statements of the remedy has recorded a fault that is over. */
  private static final Duration NEXT_TRY = Duration.ofSeconds(15);

  private final FaultReader reader;
  private final RecordedFault mended;
  private final StateExplainer explainer;
  private final Duration limit;
  private final Map<String, TableState> goals = new HashMap<>();
  private final Instant began = Instant.now();
  private List<Object> progress = List.of();
  private Instant progressed = Instant.now();
  private Instant withoutNewFault = Instant.now();
  private Instant hindered = Instant.now();
  private Optional<String> obstacle = Optional.empty();

  /** It gives up once the tables have stood still for so long. */
  public RecoveryWait(
      FaultReader reader, RecordedFault mended, PipelineWording wording, Duration limit) {
    this.reader = reader;
    this.mended = mended;
    this.limit = limit;
    explainer = new StateExplainer(wording);
  }

  /** Why they have not gone on; empty if they have. */
  public Optional<String> await() {
    Waiter.until(
        Duration.ofDays(7), INTERVAL, () -> isSettled(mended.mirrorsAmong(reader.read().all())));
    return obstacle;
  }

  private boolean isSettled(List<MirroredTable> mirrors) {
    Instant now = Instant.now();
    obstacle = mirrors.stream().flatMap(mirror -> obstacleOf(mirror).stream()).findFirst();
    if (obstacle.isEmpty()) {
      return mirrors.stream().allMatch(this::hasCaughtUp)
          || hindered.plus(CATCHING_UP).isBefore(now);
    }
    hindered = now;
    goals.clear();
    List<Object> latest = mirrors.stream().map(RecoveryWait::snapshotProgress).toList();
    if (!latest.equals(progress)) {
      progress = latest;
      progressed = now;
    }
    withoutNewFault = mirrors.stream().anyMatch(this::hasNewFault) ? withoutNewFault : now;
    // A worker that has just started still shows the state in which its connectors were left.
    boolean halted =
        mirrors.stream().flatMap(MirroredTable::connectors).anyMatch(DeployedConnector::isHalted);
    return (halted && began.plus(NEXT_TRY).isBefore(now))
        || withoutNewFault.plus(NEXT_TRY).isBefore(now)
        || !progressed.plus(limit).isAfter(now);
  }

  /**
   * A new config hides the source's faults until its task has judged it, so their absence is not
   * enough.
   */
  private Optional<String> obstacleOf(MirroredTable mirror) {
    if (mirror.connectors().anyMatch(DeployedConnector::isHalted)) {
      return Optional.of("It is paused. " + explainer.wording().resume());
    } else if (mirror.state().isTrouble()
        && mirror.state() != State.UNREAD
        && !isBystander(mirror)) {
      return explainer.reason(mirror);
    } else if (mirror.ledgerProblem() != null) {
      return Optional.of("Its ledger cannot be read. " + mirror.ledgerProblem());
    }
    return Optional.of("Its source has not begun its snapshot.")
        .filter(unused -> mirror.awaitsSnapshotStart());
  }

  /** A flagged or orphaned mirror beside the held ones is no sign that the remedy has failed. */
  private boolean isBystander(MirroredTable mirror) {
    return !mirror.isHeld()
        && mirror.state() != State.FAILED
        && mirror.state() != State.STALE
        && mended.fault().table() == null;
  }

  /** A gap can come of the remedy itself, as when it empties the mirror before a snapshot. */
  private boolean hasNewFault(MirroredTable mirror) {
    List<Fault> before = mended.mirrors().stream().flatMap(each -> each.faults().stream()).toList();
    return mirror.isBlocked()
        && mirror.faults().stream()
            .anyMatch(fault -> fault.kind() != FaultKind.GAP && !before.contains(fault));
  }

  private boolean hasCaughtUp(MirroredTable mirror) {
    TableState offset = mirror.offset();
    if (offset == null || mirror.sink() == null || mirror.isOrphaned()) {
      return true;
    }
    return !mirror.awaitsSnapshot()
        && mirror.hasApplied(goals.computeIfAbsent(mirror.topic(), unused -> offset));
  }

  /** A flagged mirror stays so until the end of its snapshot, however long that takes. */
  private static Object snapshotProgress(MirroredTable mirror) {
    LedgerSummary ledger = mirror.ledger();
    TableState offset = mirror.offset();
    return List.of(
        ledger != null && ledger.snapshotting() ? ledger.seq() : 0,
        Optional.ofNullable(offset == null ? null : offset.cursor()));
  }
}
