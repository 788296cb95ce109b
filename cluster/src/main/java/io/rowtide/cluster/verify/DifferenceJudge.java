package io.rowtide.cluster.verify;

import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * Tells damage from changes that wait, by what the cluster shows after a comparison that began and
 * ended at these times. A table with no key can look current for a while after a write, so its
 * source is given time to notice one.
 */
public record DifferenceJudge(Instant began, Instant ended, StateExplainer explainer) {
  /** PostgreSQL's statistics can be a minute late, and Connect stores an offset each minute. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /** Takes the table's status after the comparison, and a way to read that again. */
  public VerificationResult judge(
      VerificationResult result, MirroredTable first, Supplier<Optional<MirroredTable>> again) {
    if (result.verdict() != Verdict.DIFFERENT || result.problem() != null || !isKeyless(first)) {
      return result.withStatus(first, began, explainer);
    }
    AtomicReference<MirroredTable> latest = new AtomicReference<>(first);
    if (mayHaveUnnoticedWrite(first)) {
      Waiter.until(
          Duration.between(Instant.now(), ended.plus(LONGEST_WAIT)),
          INTERVAL,
          () -> {
            again.get().ifPresent(latest::set);
            return !mayHaveUnnoticedWrite(Objects.requireNonNull(latest.get()));
          });
    }
    MirroredTable last = Objects.requireNonNull(latest.get());
    if (mayHaveUnnoticedWrite(last)) {
      return result.heldUp("It has no key, and its source has yet to look for the latest writes.");
    } else if (last.state() == MirroredTable.State.CURRENT
        && last.requireLedger().seq() != first.requireLedger().seq()) {
      return result.heldUp("It has no key, and has been read again since it was compared.");
    }
    return result.withStatus(last, began, explainer);
  }

  private static boolean isKeyless(MirroredTable mirror) {
    return mirror.offset() != null && mirror.offset().isKeyless();
  }

  private boolean mayHaveUnnoticedWrite(MirroredTable mirror) {
    return mirror.state() == MirroredTable.State.CURRENT
        && mirror.currentAsOf().filter(ended::isBefore).isEmpty();
  }
}
