package io.rowtide.cluster.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.partition.StoredPartitions;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MirrorSnapshotTest {
  private static final TableId TABLE = new TableId("s", "t");
  private static final Position MARK = new Position(1, 1, 1, 1);
  private static final long NOW = 1_700_000_000_000L;

  private static TableState source(long generation, boolean underWay, long total, long sent) {
    return new TableState(
        TABLE,
        MARK,
        9,
        generation,
        "1",
        "f",
        underWay ? List.of() : null,
        MARK,
        0,
        TableState.Digests.NONE,
        TableState.Compared.NEVER,
        null,
        StoredPartitions.NONE,
        new SnapshotProgress(underWay, total, new RowProgress(sent, 500, NOW)));
  }

  /** With no rows, its snapshot has ended. */
  private static LedgerSummary sink(long generation, long rows) {
    return new LedgerSummary(
        TABLE,
        "",
        "p.s.t",
        TABLE,
        LedgerStatus.of("running"),
        ChangeCounts.NONE,
        MARK,
        generation,
        0,
        rows > 0,
        generation,
        1,
        rows > 0 ? new RowProgress(rows, 10, NOW) : RowProgress.NONE,
        Optional.empty());
  }

  private static MirrorSnapshot of(TableState source, LedgerSummary sink) {
    return MirrorSnapshot.of(source, sink, NOW).orElseThrow();
  }

  @Test
  void theRowsAndTheRateAreTheMirrors() {
    assertThat(of(source(5, true, 5000, 4000), sink(5, 1200)).words())
        .isEqualTo("1,200 of about 5,000 rows (24%), 10 rows/s, about 6 min left");
    assertThat(of(source(5, false, 100_000, 0), sink(5, 1000)).words())
        .isEqualTo("1,000 of 100,000 rows (1%), 10 rows/s, about 2 h 45 min left");
    assertThat(of(source(6, false, 800, 0), sink(5, 0)).words()).isEqualTo("0 of 800 rows (0%)");
  }

  @Test
  void noTimeIsPromisedWithoutAnEstimateThatHolds() {
    assertThat(of(source(5, true, 0, 40), sink(5, 30)).words())
        .isEqualTo("30 rows of an unknown total, 10 rows/s");
    assertThat(of(source(5, true, 20, 40), sink(5, 30)).words())
        .isEqualTo("30 rows, past the estimate of 20, 10 rows/s");
  }

  @Test
  void anOffsetThatIsOlderThanTheLedgerMisleadsNobody() {
    assertThat(MirrorSnapshot.of(source(5, true, 900, 400), sink(5, 0), NOW)).isEmpty();
    assertThat(MirrorSnapshot.of(source(4, true, 900, 0), sink(5, 0), NOW)).isEmpty();
    assertThat(of(source(4, false, 900, 0), sink(5, 30)).totalIsEstimate()).isTrue();
  }

  @Test
  void tablesThatWaitForTheirTurnCountTowardsTheTimeLeft() {
    MirrorSnapshot reading = of(source(5, true, 300, 100), sink(5, 100));

    assertThat(MirrorSnapshot.words(List.of(reading, of(source(0, true, 400, 0), null))))
        .isEqualTo("about 600 rows to go in 2 tables, 10 rows/s, about 60 s left");
    assertThat(MirrorSnapshot.words(List.of(reading, of(source(0, true, 0, 0), null))))
        .isEqualTo("at least 200 rows to go in 2 tables, 10 rows/s, at least 20 s left");
  }
}
