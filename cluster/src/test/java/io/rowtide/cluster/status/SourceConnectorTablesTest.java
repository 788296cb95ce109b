package io.rowtide.cluster.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.masking.HiddenColumnGuard;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SourceConnectorTablesTest {
  private final Map<String, String> config =
      new HashMap<>(
          Map.of(
              "topic.prefix",
              "p",
              "tables",
              "s.*",
              "transforms",
              "m",
              "transforms.m.type",
              "Mask",
              "transforms.m.rules",
              "*.a:hash",
              "transforms.m.secret",
              "as the worker has it"));

  @Test
  void tablesAwaitASnapshotUntilAnOffsetAnswersNewTransforms() {
    TableState whole = new TableState(new TableId("s", "t"), Position.START, 0, 0, "1", "", null);
    Checkpoint before = new Checkpoint(1, new LogOffset("", 0, 0), "1", List.of(whole));
    HiddenColumnGuard guard =
        new HiddenColumnGuard(new Settings(SourceSettings.ALL, config), before);
    guard.check(List.of(), Set.of());
    Checkpoint stored = new Checkpoint(1, before.offset(), "1", before.tables(), guard.state(), "");

    config.put("transforms.m.secret", "${env:SECRET}");
    assertThat(cursorIn(stored)).isNull();
    config.put("transforms.m.rules", "*.a:hash, *.b:null");
    assertThat(cursorIn(stored)).isEmpty();
    config.put("transforms.m.rules", "${env:RULES}");
    assertThat(cursorIn(stored)).isNull();
  }

  private List<String> cursorIn(Checkpoint stored) {
    var running = new ConnectorStatus.Instance(ConnectorStatus.State.RUNNING, null);
    DeployedConnector source =
        new DeployedConnector(
            new ConnectorConfig("shop", config), new ConnectorStatus(running, List.of(running)));
    ConnectorOffset offset =
        new ConnectorOffset(Map.of("prefix", "p"), OffsetFormat.write(stored, OffsetCipher.NONE));
    return new SourceConnectorTables(source, List.of(offset))
        .tables()
        .get("p.s.t")
        .offset()
        .cursor();
  }
}
