package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.verify.DifferenceJudge;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.core.change.TableId;
import io.rowtide.smt.event.FatalTransformError;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Verifies mirrors one after another on a thread of its own, and keeps each one's last result. */
final class BackgroundVerifier implements AutoCloseable {
  /** One that is under way has neither a result nor a problem. */
  record Verification(
      long beganMs, @Nullable VerificationResult result, @Nullable String problem) {}

  private final ClusterWatcher watcher;
  private final Map<String, Verification> verifications = new ConcurrentHashMap<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();

  BackgroundVerifier(ClusterWatcher watcher) {
    this.watcher = watcher;
  }

  String start(String id, ConnectorPair pair, TableId table) {
    Verification last = verifications.get(id);
    if (last == null || last.result() != null || last.problem() != null) {
      long beganMs = System.currentTimeMillis();
      verifications.put(id, new Verification(beganMs, null, null));
      thread.execute(() -> verifications.put(id, verified(id, pair, table, beganMs)));
    }
    return "Asked for a verification, which shows below.";
  }

  @Nullable Verification verification(String id) {
    return verifications.get(id);
  }

  private Verification verified(String id, ConnectorPair pair, TableId table, long beganMs) {
    try {
      VerificationResult result =
          MirrorVerifier.verify(
                  pair, table::equals, MirrorVerifier.USUAL_WAIT, new ConsoleWording())
              .stream()
              .findAny()
              .orElseThrow(() -> new UserException("The source has no table %s.".formatted(table)));
      DifferenceJudge judge =
          new DifferenceJudge(
              Instant.ofEpochMilli(beganMs), Instant.now(), ConsoleWording.EXPLAINER);
      return new Verification(
          beganMs,
          status(id).map(now -> judge.judge(result, now, () -> status(id))).orElse(result),
          null);
    } catch (RuntimeException | FatalTransformError failure) {
      return new Verification(beganMs, null, UserException.describe(failure));
    }
  }

  private Optional<MirroredTable> status(String id) {
    return Optional.ofNullable(watcher.view().mirrors().get(id))
        .map(ClusterWatcher.WatchedMirror::mirror);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
