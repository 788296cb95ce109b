package io.rowtide.sink.apply.admit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GapTimeoutTest {
  private final GapTimeout watch = new GapTimeout(Duration.ofMillis(100), 1000);

  @Test
  void silenceIsTheEndUnlessOtherTablesAreKeepingTheTaskBusy() {
    assertThat(watch.hasExpired(1100, false)).isFalse();
    assertThat(watch.hasExpired(1101, false)).isTrue();
    assertThat(watch.hasExpired(1101, true)).isFalse();
    assertThat(watch.hasExpired(2001, true)).isTrue();
  }

  @Test
  void aBacklogIsReadThroughHoweverLongItTakes() {
    watch.arrived(999, 90_000);

    assertThat(watch.hasExpired(90_050, false)).isFalse();
  }

  @Test
  void aBusyTableEndsAtItsFirstEventFromAfterTheGap() {
    watch.arrived(1001, 5000);
    watch.arrived(5090, 5090);

    assertThat(watch.hasExpired(5100, true)).isFalse();
    assertThat(watch.hasExpired(5101, true)).isTrue();
  }
}
