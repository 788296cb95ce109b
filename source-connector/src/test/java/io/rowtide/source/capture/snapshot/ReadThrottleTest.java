package io.rowtide.source.capture.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadThrottleTest {
  private static final long SECOND = 1_000_000;

  /** The rows that a loop which comes by every 7 ms reads, a hundred at a time. */
  private static long read(ReadThrottle throttle, long from, long to) {
    long rows = 0;
    for (long now = from; now < to; now += 7000) {
      if (throttle.allowsRead(now)) {
        throttle.count(100, now);
        rows += 100;
      }
    }
    return rows;
  }

  @Test
  void keepsToItsRateThoughEachReadIsLate() {
    assertThat(read(new ReadThrottle(1000), SECOND, 61 * SECOND)).isBetween(60_000L, 60_200L);
  }

  @Test
  void idleTimeEarnsNoBurst() {
    ReadThrottle throttle = new ReadThrottle(1000);
    read(throttle, SECOND, 2 * SECOND);

    assertThat(read(throttle, 3600 * SECOND, 3601 * SECOND)).isBetween(1000L, 1200L);
  }

  @Test
  void zeroSetsNoLimit() {
    assertThat(read(new ReadThrottle(0), 0, 7 * SECOND)).isEqualTo(100_000);
  }
}
