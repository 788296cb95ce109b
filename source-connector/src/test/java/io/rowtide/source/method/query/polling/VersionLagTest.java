package io.rowtide.source.method.query.polling;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.source.method.query.QueryTable.VersionBounds;
import org.junit.jupiter.api.Test;

class VersionLagTest {
  private final VersionLag lag = new VersionLag();

  @Test
  void pollThatIsHeldBackProvesNoTimeUntilTheTransactionEnds() {
    assertThat(lag.currentAsOf(1, new VersionBounds(11, 10))).isEqualTo(1);
    assertThat(lag.currentAsOf(2, new VersionBounds(11, 11))).isEqualTo(2);
    assertThat(lag.currentAsOf(3, new VersionBounds(11, 12))).isZero();
    assertThat(lag.currentAsOf(4, new VersionBounds(11, 20))).isZero();
    assertThat(lag.currentAsOf(5, new VersionBounds(21, 20))).isEqualTo(5);
  }

  @Test
  void tableThatAlwaysHasAnOpenTransactionIsCurrentAsOfAnEarlierPoll() {
    assertThat(lag.currentAsOf(1, new VersionBounds(8, 10))).isZero();
    assertThat(lag.currentAsOf(2, new VersionBounds(18, 20))).isEqualTo(1);
    assertThat(lag.currentAsOf(3, new VersionBounds(19, 30))).isZero();
    assertThat(lag.currentAsOf(4, new VersionBounds(38, 40))).isEqualTo(2);
  }
}
