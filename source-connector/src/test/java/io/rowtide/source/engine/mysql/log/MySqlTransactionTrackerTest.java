package io.rowtide.source.engine.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.source.capture.offset.LogOffset;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MySqlTransactionTrackerTest {
  private static final MySqlServerFlavor.TransactionStart BEGUN =
      new MySqlServerFlavor.TransactionStart("0-1-8", 0, true, false);

  private final MySqlTransactionTracker log = new MySqlTransactionTracker(new MariaDbFlavor(), "1");

  @Test
  void ordinalsKeepRisingInATransactionPastFourGibibytes() {
    log.startAt("0-1-7", MySqlBinlogPosition.START, 5, 0);
    log.begin(BEGUN);

    assertThat(LongStream.range(0, 6).map(i -> log.advance(1 << 30)))
        .isSorted()
        .doesNotHaveDuplicates();

    assertThat(log.offset().ordinal()).isEqualTo(6L << 30);
    assertThat(log.resumePoint().gtids()).isEqualTo("0-1-7");
    log.end();
    assertThat(log.offset()).isEqualTo(new LogOffset("1//0//0/0-1-8", 6, 0));
  }

  @Test
  void replayPassesOverJustWhatWasEmitted() {
    log.startAt("0-1-7", MySqlBinlogPosition.START, 5, 30);
    log.begin(BEGUN);

    assertThat(List.of(log.advance(10), log.advance(20), log.advance(5)))
        .containsExactly(-1L, -1L, 30L);
  }

  @Test
  void storedOriginReadsBack() {
    MySqlResumePoint resumePoint =
        new MySqlResumePoint(
            "1",
            "my bin/x.000002",
            9,
            new MySqlBinlogPosition("my bin/x.000001", 4),
            "0-1-8,2-1-3");
    assertThat(resumePoint).hasToString("1/my+bin%2Fx.000002/9/my+bin%2Fx.000001/4/0-1-8,2-1-3");
    assertThat(MySqlResumePoint.parse(resumePoint.toString())).contains(resumePoint);
    assertThat(MySqlResumePoint.parse("7/16384/16390/1")).isEmpty();
  }
}
