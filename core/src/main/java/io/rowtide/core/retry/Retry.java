package io.rowtide.core.retry;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Setting;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether to try again after a failure, and when. For one thread. */
public final class Retry {
  public static final Setting<Duration> TIMEOUT =
      Setting.millis("retry.timeout.ms", 0)
          .orElse(Duration.ofMinutes(15).toMillis())
          .doc(
              "How long an outage of the database may last before Connect's status shows it. The task goes on retrying for as long as it takes.");

  private static final Logger log = LoggerFactory.getLogger(Retry.class);
  private static final long FIRST_DELAY_MS = 100;
  private static final long LONGEST_DELAY_MS = 5_000;

  private final Duration timeout;
  private long outageStartNanos;
  private long delayMs;
  private String lastProblem = "";

  public Retry(Duration timeout) {
    this.timeout = timeout;
  }

  /**
   * How long to wait before trying again.
   *
   * @param action what failed, such as "write to public.orders"
   * @param cause the failure in words that hold no password and no row value
   * @throws ConnectException if the failure is not transient
   */
  public Duration after(String action, String cause, boolean isTransient) {
    String problem = "Cannot %s: %s".formatted(action, cause);
    if (!isTransient) {
      throw new ConnectException(problem + " Fix that, then restart the task; nothing is lost.");
    }
    if (delayMs == 0) {
      outageStartNanos = System.nanoTime();
    }
    lastProblem = problem;
    delayMs = Math.min(LONGEST_DELAY_MS, Math.max(FIRST_DELAY_MS, delayMs * 2));
    log.warn("{} Trying again in {} ms.", problem, delayMs);
    return Duration.ofMillis(delayMs);
  }

  /** The outage, once it has lasted long enough for a person to be told. */
  public Optional<Fault> overdue() {
    if (delayMs == 0 || System.nanoTime() - outageStartNanos < timeout.toNanos()) {
      return Optional.empty();
    }
    return Optional.of(
        Fault.of(
            FaultKind.OUTAGE,
            null,
            "%s That has lasted for over %s seconds, and Rowtide goes on trying."
                .formatted(lastProblem, timeout.toSeconds()),
            Remedy.of(RemedyStep.manual("bring the database back"))));
  }

  /** Ends the outage, if there was one. */
  public void succeeded() {
    delayMs = 0;
  }
}
