package io.rowtide.cluster.rewrite;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.SinkInspector;
import io.rowtide.source.capture.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells when a rewrite is over. A change of transforms shows in the ledger only once the connectors
 * have run with it, so a ledger that asks for no step is not enough.
 */
final class RewriteProgress {
  /** How long a source has to show a change in its offset, which Connect may hold for a minute. */
  private static final Duration SOURCE_WAIT = Duration.ofSeconds(75);

  /** How long a sink may apply nothing while it is behind. */
  private static final Duration STALL_LIMIT = Duration.ofMinutes(5);

  private static final Duration SINK_WAIT = Duration.ofMinutes(1);

  private record Stall(List<Long> seqs, Instant since) {}

  private final Instant began = Instant.now();
  private final Set<String> touched = new HashSet<>();

  /** By topic, an offset of the source's present config. A busy source's latest would run away. */
  private final Map<String, TableState> goals = new HashMap<>();

  /** When each sink was first seen to wait with its ledger as it is. */
  private final Map<String, Stall> stalls = new HashMap<>();

  void noteStep(MirroredTable mirror) {
    touched.add(mirror.topic());
  }

  boolean hadSteps() {
    return !touched.isEmpty();
  }

  boolean isSettled(DeployedConnector sink, List<MirroredTable> mirrors, SinkInspector target) {

    List<MirroredTable> behind = mirrors.stream().filter(mirror -> !hasCaughtUp(mirror)).toList();
    if (!behind.isEmpty()) {
      refuseStall(sink, mirrors, behind);
      return false;
    }
    return mirrors.stream()
            .allMatch(
                mirror ->
                    !isSnapshotting(mirror)
                        && mirror.connectors().allMatch(DeployedConnector::isRunning))
        && (hasWaited(SINK_WAIT)
            || mirrors.stream().allMatch(mirror -> target.knowsTransforms(mirror.requireLedger())));
  }

  /** Whether the mirror has the events that its source sent on taking up its present config. */
  private boolean hasCaughtUp(MirroredTable mirror) {
    if (mirror.source() == null || mirror.currentAsOf().filter(began::isBefore).isPresent()) {
      return true;
    }
    TableState offset = mirror.offset();
    if (offset != null
        && offset.cursor() == null
        && (touched.contains(mirror.topic())
            || offset.asOf() / 1000 > began.toEpochMilli()
            || hasWaited(SOURCE_WAIT))) {
      goals.putIfAbsent(mirror.topic(), offset);
    }
    TableState goal = goals.get(mirror.topic());
    return goal != null && mirror.hasApplied(goal);
  }

  private void refuseStall(
      DeployedConnector sink, List<MirroredTable> mirrors, List<MirroredTable> behind) {
    List<Long> seqs = mirrors.stream().map(mirror -> mirror.requireLedger().seq()).toList();
    Stall stall = stalls.get(sink.name());
    if (stall == null || !stall.seqs().equals(seqs)) {
      stalls.put(sink.name(), new Stall(seqs, Instant.now()));
    } else if (stall
        .since()
        .plus(STALL_LIMIT)
        .plus(sink.config().commitInterval())
        .isBefore(Instant.now())) {
      throw new UserException(
          "%s has yet to apply what the source's present config makes of %s, so a rewrite may still be due. See status, and run rewrite again."
              .formatted(sink.name(), behind.get(0).table()));
    }
  }

  private boolean hasWaited(Duration time) {
    return began.plus(time).isBefore(Instant.now());
  }

  static boolean isSnapshotting(MirroredTable mirror) {
    return mirror.requireLedger().snapshotting()
        || (mirror.offset() != null && mirror.offset().cursor() != null);
  }
}
