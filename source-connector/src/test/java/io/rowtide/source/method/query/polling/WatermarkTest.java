package io.rowtide.source.method.query.polling;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.read.CursorType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatermarkTest {
  private static final long SECOND = 1_000_000;
  private static final long LOOKBACK = 10 * SECOND;

  private record Write(String transaction, long cursor, long commitsAt) {}

  /** Writers have clocks that are behind, transactions of any length, and the task restarts. */
  @ParameterizedTest
  @ValueSource(longs = {0, 9 * 3600 * SECOND, -8 * 3600 * SECOND})
  void everyCommitIsPastTheStartOfALaterPoll(long zone) {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      Watermark watermark = watermark(Watermark.BOTTOM);
      List<Write> unread = new ArrayList<>();
      long high = Watermark.BOTTOM;
      for (long now = 0; now < 400 * SECOND; now += SECOND / 2) {
        long time = now;
        if (now < 300 * SECOND && random.nextInt(3) == 0) {
          long length = random.nextLong(random.nextInt(20) == 0 ? 90 * SECOND : SECOND);
          unread.add(
              new Write("t" + now, now + zone - random.nextLong(LOOKBACK - SECOND), now + length));
        }
        if (random.nextInt(100) == 0) {
          watermark = watermark(watermark.stored());
        }
        Set<String> open =
            unread.stream()
                .filter(write -> write.commitsAt() > time)
                .map(Write::transaction)
                .collect(Collectors.toSet());
        high =
            unread.stream()
                .filter(write -> write.commitsAt() <= time)
                .map(Write::cursor)
                .reduce(high, Math::max);
        watermark.sample(now, high);
        boolean thorough = random.nextInt(4) == 0;
        long from = thorough ? watermark.thorough(open) : watermark.recent();
        unread.removeIf(write -> write.commitsAt() <= time && write.cursor() >= from);
        if (thorough) {
          watermark.thoroughPollEnded(now, open);
        } else {
          watermark.quickPollEnded(now);
        }
      }
      assertThat(unread).as("seed %s", seed).isEmpty();
    }
  }

  @Test
  void idleTableIsNotReadAgainEvenUnderAnOpenTransaction() {
    Watermark watermark = watermark(0);
    watermark.sample(0, 500);
    watermark.thoroughPollEnded(0, Set.of("long"));
    watermark.thoroughPollEnded(LOOKBACK, Set.of("long"));
    assertThat(watermark.thorough(Set.of("long"))).isEqualTo(501);
    assertThat(watermark.thorough(Set.of())).isZero();
    assertThat(watermark.stored()).isZero();
  }

  @Test
  void transactionKeepsItsWatermarkWhenItIsPreparedAndPassesItToNoOther() {
    Watermark watermark = watermark(0);
    watermark.sample(0, 500);
    watermark.thoroughPollEnded(0, Set.of("long"));
    watermark.thoroughPollEnded(LOOKBACK, Set.of("long"));

    watermark.thoroughPollEnded(2 * LOOKBACK, Set.of(QuerySource.PREPARED + 1));
    assertThat(watermark.thorough(Set.of())).isZero();

    watermark.thoroughPollEnded(3 * LOOKBACK, Set.of(QuerySource.PREPARED + 2));
    assertThat(watermark.thorough(Set.of())).isEqualTo(501);
  }

  @Test
  void cursorThatStartsAgainBringsTheWatermarkDown() {
    Watermark watermark = watermark(1000);
    watermark.sample(0, Watermark.BOTTOM);
    assertThat(watermark.recent()).isEqualTo(Watermark.BOTTOM);
  }

  private static Watermark watermark(long stored) {
    return new Watermark(CursorType.TIMESTAMP, Duration.ofNanos(LOOKBACK * 1000), stored);
  }
}
