package io.rowtide.tests.crash;

import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.tests.fixture.SqlFailure;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * The suite's waits. They are long, since several outages can lie between a cause and its effect.
 */
final class Patience {
  static final Duration LIMIT = Duration.ofMinutes(3);

  private static final Duration INTERVAL = Duration.ofMillis(250);

  private Patience() {}

  static void until(String what, Callable<Boolean> condition) {
    if (!Waiter.until(LIMIT, INTERVAL, condition)) {
      throw new AssertionError("Gave up waiting for " + what);
    }
  }

  static void insist(String what, Runnable order) {
    answer(
        what,
        () -> {
          order.run();
          return true;
        });
  }

  /** Repeats a call to a server that may be down, until it is answered. */
  static <T> T answer(String what, Supplier<T> call) {
    AtomicReference<T> answer = new AtomicReference<>();
    AtomicReference<RuntimeException> refusal = new AtomicReference<>();
    Callable<Boolean> answered =
        () -> {
          try {
            answer.set(call.get());
            return true;
          } catch (ConnectRestException | UncheckedIOException | SqlFailure e) {
            refusal.set(e);
            return false;
          }
        };
    if (!Waiter.until(LIMIT, INTERVAL, answered)) {
      throw new AssertionError("Gave up trying to " + what + ": " + refusal.get(), refusal.get());
    }
    return answer.get();
  }

  /** Lets a fault or a transaction last. No check ever waits this way. */
  static void linger(Duration time) {
    new CompletableFuture<>()
        .completeOnTimeout(time, time.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  static void linger(Random random, int mostMillis) {
    linger(Duration.ofMillis(random.nextInt(mostMillis)));
  }
}
