package io.rowtide.cluster.status;

import io.rowtide.source.capture.offset.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells a mirror that waits for its sink's next commit from one that is stuck. One reading cannot:
 * it does not show how old the first waiting change is. So a series of them must see that commit.
 */
public final class CommitWait {
  /** Nobody would wait for a sink that commits more seldom. */
  public static final Duration LONGEST_INTERVAL = Duration.ofMinutes(2);

  /** What a commit itself may take. */
  public static final Duration WRITING = Duration.ofSeconds(15);

  private final Instant began = Instant.now();

  /** By topic, the first offset that was seen. A busy source's latest would run away. */
  private final Map<String, TableState> goals = new HashMap<>();

  /** The mirrors of a reading. One that has reached its first offset is shown as of that. */
  public List<MirroredTable> see(List<MirroredTable> mirrors) {
    return mirrors.stream().map(this::see).toList();
  }

  /** Whether a commit that is yet to come may bring a mirror up to date. */
  public boolean mayHelp(MirroredTable mirror, Instant now) {
    Duration interval = mirror.commitInterval();
    return !interval.isZero()
        && interval.compareTo(LONGEST_INTERVAL) <= 0
        && began.plus(interval).plus(WRITING).isAfter(now)
        && mirror.ledger() != null
        && mirror.awaitsSink()
        && mirror.connectors().allMatch(DeployedConnector::isRunning);
  }

  private MirroredTable see(MirroredTable mirror) {
    TableState offset = mirror.offset();
    if (offset == null
        || mirror.commitInterval().isZero()
        || mirror.awaitsSnapshot()
        || offset.compared().due()) {
      return mirror;
    }
    TableState goal = goals.computeIfAbsent(mirror.topic(), unused -> offset);
    if (mirror.state() != MirroredTable.State.BEHIND || !mirror.hasApplied(goal)) {
      return mirror;
    }
    MirroredTable then = mirror.at(goal);
    return then.state() == MirroredTable.State.CURRENT ? then : mirror;
  }
}
