package io.rowtide.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a condition. */
public final class Waiter {
  private static final Duration INTERVAL = Duration.ofMillis(50);

  private Waiter() {}

  /** Returns whether the condition came true in time. An exception from it ends the wait. */
  public static boolean until(Duration limit, Callable<Boolean> condition) {
    return until(limit, INTERVAL, condition);
  }

  public static boolean until(Duration limit, Duration interval, Callable<Boolean> condition) {
    long start = System.nanoTime();
    try {
      while (!condition.call()) {
        if (System.nanoTime() - start > limit.toNanos()) {
          return false;
        }
        Thread.sleep(interval.toMillis());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting.", e);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
