package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.store.StoreException;
import java.time.Duration;
import java.util.Optional;

/** A run of failures to use the target. It is retried for as long as it lasts. */
final class TargetOutage {
  /** A refusal that is over sooner than this was a race with another task. */
  private static final Duration REFUSAL_GRACE = Duration.ofSeconds(2);

  private final Retry retry;
  private boolean open;
  private long refusedSinceNanos;
  private boolean refused;
  private long retryAtNanos;
  private Optional<ConfirmedFault> fault = Optional.empty();

  TargetOutage(Settings settings) {
    retry = new Retry(settings.get(Retry.TIMEOUT));
  }

  boolean isOpen() {
    return open;
  }

  /** How long until it is worth trying again; zero if it is now. */
  long delayMs() {
    return open ? Math.max(0, Duration.ofNanos(retryAtNanos - System.nanoTime()).toMillis()) : 0;
  }

  /** What a person must be told, as of the last failure. A refusal will not pass by waiting. */
  Optional<ConfirmedFault> fault() {
    return fault;
  }

  /** Takes what failed, such as "read the ledger". */
  void failed(String action, StoreException failure) {
    long nowNanos = System.nanoTime();
    open = true;
    retryAtNanos = nowNanos + retry.after(action, failure.getMessage(), true).toNanos();
    refusedSinceNanos = refused ? refusedSinceNanos : nowNanos;
    refused = !failure.isTransient();
    Optional<Fault> found = retry.overdue();
    if (refused && nowNanos - refusedSinceNanos >= REFUSAL_GRACE.toNanos()) {
      found =
          Optional.of(
              Fault.of(
                  FaultKind.UNUSABLE_MIRROR,
                  null,
                  "Cannot %s: %s".formatted(action, failure.getMessage()),
                  Remedy.of(
                      RemedyStep.manual("put that right on the target, or in the sink's login"))));
    }
    fault = found.map(ConfirmedFault::now);
  }

  void end() {
    open = false;
    refused = false;
    fault = Optional.empty();
    retry.succeeded();
  }
}
