package io.rowtide.source.method.query.plan;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OddSchedulesTest {
  @Test
  void theWeekdayNearestADayThatSomeMonthsLackIsRefused() {
    assertThatThrownBy(() -> Schedule.parse("0 0 11 30W * ?")).hasMessageContaining("write LW");
  }

  @Test
  void aWeekdayWithNoNumberAfterItsSignIsRefusedWithAdvice() {
    assertThatThrownBy(() -> Schedule.parse("0 0 0 ? * FRI#"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Write interval, manual, or a cron expression");
  }
}
