package io.rowtide.cli.worker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Wakes the threads that wait for something to change, so that none has to poll. */
final class ChangeSignal {
  private long count;

  synchronized void raise() {
    count++;
    notifyAll();
  }

  /**
   * Asks at once, and again after each signal, until the answer is true or the time is up. Returns
   * the last answer.
   */
  boolean await(Duration limit, BooleanSupplier condition) {
    long began = System.nanoTime();
    for (long seen = count(); !condition.getAsBoolean(); seen = count()) {
      long leftNanos = limit.toNanos() - (System.nanoTime() - began);
      if (leftNanos <= 0) {
        return false;
      }
      awaitAfter(seen, leftNanos);
    }
    return true;
  }

  synchronized long count() {
    return count;
  }

  private synchronized void awaitAfter(long seen, long nanos) {
    try {
      if (count == seen) {
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting.", interrupted);
    }
  }
}
