package io.rowtide.source.capture.emit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** When a table may be called current. */
class CapturedTableTest {
  private static final long SNAPSHOT_BEGAN = 100;

  private final Settings settings =
      new Settings(SourceSettings.ALL, Map.of("name", "shop", "topic.prefix", "shop"));

  @AutoClose private final SourceMeter meters = new SourceMeter(settings);

  private final CapturedTable table =
      new CapturedTable(
          new TableState(
              new TableId("public", "orders"), Position.START, 0, SNAPSHOT_BEGAN, "", "", null),
          settings,
          meters);

  private long asOfAfter(long micros) {
    table.caughtUpTo(micros);
    return table.state().asOf();
  }

  @Test
  void neverGoesBack() {
    assertThat(asOfAfter(500)).isEqualTo(500);
    assertThat(asOfAfter(400)).isEqualTo(500);
  }

  @Test
  void standsStillWhileASnapshotIsDue() {
    table.caughtUpTo(200);
    table.resumeAt(List.of("7"));
    assertThat(asOfAfter(300)).isEqualTo(200);
    table.resumeAt(null);
    table.suspect(true);
    assertThat(asOfAfter(400)).isEqualTo(200);
    table.suspect(false);
    assertThat(asOfAfter(500)).isEqualTo(500);
  }

  @Test
  void endsAnIntervalAfterItsSnapshotIfChangesCanBeMissed() {
    table.freshness().trustFor(OptionalLong.of(50));
    assertThat(asOfAfter(SNAPSHOT_BEGAN + 20)).isEqualTo(SNAPSHOT_BEGAN + 20);
    assertThat(asOfAfter(SNAPSHOT_BEGAN + 900)).isEqualTo(SNAPSHOT_BEGAN + 50);
  }
}
