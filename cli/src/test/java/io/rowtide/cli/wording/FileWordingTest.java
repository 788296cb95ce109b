package io.rowtide.cli.wording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.source.capture.emit.Topics;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWordingTest {
  private static final TableId ORDERS = new TableId("shop", "orders");
  private static final TableId ODD = new TableId("shop", "Bob's list");

  @TempDir Path folder;
  private FileWording wording;

  @BeforeEach
  void readFile() throws IOException {
    wording = wordingOf("shop.orders: {mode: trigger}");
  }

  private FileWording wordingOf(String stream) throws IOException {
    Path path = folder.resolve("shop.yaml");
    Files.writeString(
        path,
        """
        source: jdbc:postgresql://127.0.0.1/shop
        target: jdbc:postgresql://127.0.0.1/warehouse
        streams:
          shop.*: {mode: change-capture}
          %s
        """
            .formatted(stream));
    return new FileWording(
        ReplicationFile.read(path, Map.of()),
        Path.of("my shop.yaml"),
        " --state here",
        FileWording.Stage.CHECK);
  }

  @Test
  void commandIsReadyToPaste() {
    assertThat(wording.remedy(Remedy.of(RemedyStep.RESNAPSHOT, RemedyStep.RELEASE), ODD, false))
        .isEqualTo(
            """
            Run rowtide resnapshot 'my shop.yaml' --streams 'shop."Bob'\\''s list"' --state here
            Then run rowtide release 'my shop.yaml' --streams 'shop."Bob'\\''s list"'""");
  }

  @Test
  void settingIsGivenAsTheFilesOwnKey() {
    RemedyStep exclude = RemedyStep.sourceSetting(SourceSettings.COLUMNS_EXCLUDE, "ssn,ip");
    assertThat(wording.order(exclude, ORDERS))
        .isEqualTo("give the stream shop.orders select: [-ssn, -ip] in my shop.yaml");
    assertThat(
            wording.order(
                RemedyStep.sinkSetting(SinkSettings.TARGET_TABLE, "old.{table}"),
                new TableId("shop", "users")))
        .isEqualTo(
            "add the stream shop.users to my shop.yaml, with the keys of shop.* and object: 'old.{stream_table}'");
    assertThat(wording.order(RemedyStep.sinkSetting(SinkSettings.GAPS_ALLOWED, "true"), ORDERS))
        .contains("sink_settings: {gaps.allowed: true}");
    assertThat(wording.order(RemedyStep.sourceSetting(SourceSettings.HEARTBEAT, "500"), ORDERS))
        .isEqualTo(
            "put source_settings: {heartbeat.interval.ms: 500} at the top level of my shop.yaml");
  }

  @Test
  void shardValueAsItIsWordedReachesOnlyItsTable() throws IOException {
    String order =
        wording.order(RemedyStep.sinkSetting(SinkSettings.SHARD_VALUE, "{table}"), ORDERS);
    assertThat(order)
        .isEqualTo("give the stream shop.orders shard_value: '{stream_table}' in my shop.yaml");
    assertThat(wording.order(RemedyStep.sinkSetting(SinkSettings.SHARD_VALUE, "{prefix}"), ORDERS))
        .contains("shard_value: '{source_name}'");

    String stream = "shop.orders: {mode: change-capture, shard_value: '{stream_table}'}";
    assertThat(wordingOf(stream + "\nshard_column: store").file().pairs().get(0).sink().settings())
        .containsEntry("shard.value", "{schema}")
        .containsEntry("table.shop.orders.shard.value", "{table}");
    assertThatThrownBy(() -> wordingOf(stream))
        .hasMessageContaining("line 5: shard_value has no column");
  }

  @Test
  void exclusionAsItIsWordedTakesATableFromBothConnectors() throws IOException {
    String order = wording.order(RemedyStep.EXCLUDE_TABLE, ODD);
    ConnectorPair pair =
        wordingOf(order.replaceFirst("add (.*) to the streams.*", "$1")).file().pairs().get(0);

    assertThat(List.of(ODD, ORDERS)).filteredOn(pair.source()::captures).containsExactly(ORDERS);
    assertThat(List.of(ODD, ORDERS))
        .filteredOn(table -> pair.sink().subscription().test(Topics.of("shop_log", table)))
        .containsExactly(ORDERS);
  }
}
