package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.verify.DifferenceJudge;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.core.change.TableId;
import io.rowtide.smt.event.FatalTransformError;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Verifies mirrors one after another on a thread of its own, and keeps each one's last result. */
final class BackgroundVerifier implements AutoCloseable {
  /**
   * One that is under way has neither a result nor a problem.
   *
   * @param outdated whether the mirror may have changed since it ended
   */
  record Shown(
      long beganMs,
      @Nullable VerificationResult result,
      @Nullable String problem,
      boolean outdated) {}

  /**
   * One as it is kept.
   *
   * @param endedMs zero while it is under way
   * @param judged the mirror as it was at that end
   */
  private record Verification(Shown shown, long endedMs, List<Object> judged) {}

  /** Someone can change a mirror's rows, and the ledger would not know. */
  private static final long FRESH_MS = 600_000;

  private final ClusterWatcher watcher;
  private final Map<String, Verification> verifications = new ConcurrentHashMap<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();

  BackgroundVerifier(ClusterWatcher watcher) {
    this.watcher = watcher;
  }

  synchronized void start(String id, ConnectorPair pair, TableId table) {
    Verification last = verifications.get(id);
    if (last == null || last.endedMs() != 0) {
      long beganMs = System.currentTimeMillis();
      verifications.put(id, new Verification(new Shown(beganMs, null, null, false), 0, List.of()));
      thread.execute(
          () -> {
            Shown shown = verified(id, pair, table, beganMs);
            List<Object> judged =
                watcher.readNow().mirror(id).map(BackgroundVerifier::standing).orElse(List.of());
            verifications.put(id, new Verification(shown, System.currentTimeMillis(), judged));
          });
    }
  }

  /** A mirror's last verification, if it has had one. One that is outdated stays so. */
  synchronized @Nullable Shown shown(String id, MirroredTable mirror) {
    Verification last = verifications.get(id);
    if (last == null) {
      return null;
    }
    Shown shown = last.shown();
    if (last.endedMs() != 0
        && (System.currentTimeMillis() - last.endedMs() > FRESH_MS
            || !last.judged().equals(standing(mirror)))) {
      shown = new Shown(shown.beganMs(), shown.result(), shown.problem(), true);
      verifications.put(id, new Verification(shown, last.endedMs(), last.judged()));
    }
    return shown;
  }

  /** All that a verdict depends on, as far as it can be seen from here. */
  private static List<Object> standing(MirroredTable mirror) {
    MirroredTable.State state = mirror.state();
    return List.of(
        mirror.counts(),
        state.compareTo(MirroredTable.State.BEHIND) >= 0 ? MirroredTable.State.RUNNING : state,
        mirror.connectors().map(DeployedConnector::config).toList());
  }

  private Shown verified(String id, ConnectorPair pair, TableId table, long beganMs) {
    try {
      VerificationResult result =
          MirrorVerifier.verify(
                  pair, table::equals, MirrorVerifier.USUAL_WAIT, ConsoleWording.CAUSE_ALONE)
              .stream()
              .findAny()
              .orElseThrow(() -> new UserException("The source has no table %s.".formatted(table)));
      DifferenceJudge judge =
          new DifferenceJudge(
              Instant.ofEpochMilli(beganMs), Instant.now(), ConsoleWording.EXPLAINER);
      return new Shown(
          beganMs,
          status(id).map(now -> judge.judge(result, now, () -> status(id))).orElse(result),
          null,
          false);
    } catch (RuntimeException | FatalTransformError failure) {
      return new Shown(beganMs, null, SettingLabels.reword(UserException.describe(failure)), false);
    }
  }

  private Optional<MirroredTable> status(String id) {
    return watcher.view().mirror(id);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
