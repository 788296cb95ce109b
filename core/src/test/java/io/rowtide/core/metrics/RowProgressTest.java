package io.rowtide.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RowProgressTest {
  private static final long START = 1_700_000_000_000L;

  /** A batch each second. */
  private static RowProgress after(RowProgress from, int seconds, int rows) {
    RowProgress progress = from;
    for (int second = 0; second < seconds; second++) {
      progress = progress.plus(rows, Math.max(START, progress.atMs()) + 1000);
    }
    return progress;
  }

  @Test
  void aSteadyRateGivesTheTimeLeft() {
    RowProgress progress = after(RowProgress.NONE, 10, 500);

    assertThat(progress.rowsPerSecond(progress.atMs())).isEqualTo(500);
    assertThat(progress.secondsLeft(10_000, progress.atMs())).hasValue(10);
    assertThat(progress.secondsLeft(4000, progress.atMs())).isEmpty();
    assertThat(RowProgress.parse(progress.text())).isEqualTo(progress);
  }

  @Test
  void theRateFollowsAChangeWithinMinutes() {
    RowProgress progress = after(after(RowProgress.NONE, 3600, 100), 120, 1000);

    assertThat(progress.rowsPerSecond(progress.atMs())).isBetween(950.0, 1000.0);
  }

  @Test
  void aNightsStopHasNoRateAndIsSoonForgotten() {
    RowProgress before = after(RowProgress.NONE, 100, 100);
    long morning = before.atMs() + 8 * 3_600_000;
    RowProgress resumed = after(before.plus(100, morning), 60, 100);

    assertThat(before.secondsLeft(1_000_000, morning)).isEmpty();
    assertThat(resumed.rowsPerSecond(resumed.atMs())).isBetween(85.0, 100.0);
  }

  @Test
  void aFirstBurstIsNoRate() {
    assertThat(RowProgress.NONE.plus(1000, START).plus(1000, START).rowsPerSecond(START)).isZero();
  }
}
