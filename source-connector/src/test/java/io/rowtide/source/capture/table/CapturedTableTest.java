package io.rowtide.source.capture.table;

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
  private static final TableId ORDERS = new TableId("public", "orders");
  private static final long SNAPSHOT_BEGAN = 100;

  private final Settings settings =
      new Settings(SourceSettings.ALL, Map.of("name", "shop", "topic.prefix", "shop"));

  @AutoClose private final SourceMeter meters = new SourceMeter(settings);

  private final CapturedTable table =
      new CapturedTable(
          new TableState(ORDERS, Position.START, 0, SNAPSHOT_BEGAN, "", "", null),
          settings,
          meters.table(ORDERS, "shop.public.orders"));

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
    table.snapshot().advance(List.of("7"), Position.START);
    assertThat(asOfAfter(300)).isEqualTo(200);
    table.snapshot().finish();
    table.snapshot().markSuspect();
    assertThat(asOfAfter(400)).isEqualTo(200);
    table.snapshot().restart();
    table.snapshot().finish();
    assertThat(asOfAfter(500)).isEqualTo(500);
  }

  @Test
  void endsAnIntervalAfterItsSnapshotIfChangesCanBeMissed() {
    table.freshness().trustFor(OptionalLong.of(50));
    assertThat(asOfAfter(SNAPSHOT_BEGAN + 20)).isEqualTo(SNAPSHOT_BEGAN + 20);
    assertThat(asOfAfter(SNAPSHOT_BEGAN + 900)).isEqualTo(SNAPSHOT_BEGAN + 50);
  }
}
