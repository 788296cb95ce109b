package io.rowtide.cli.status;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.source.SlotInspector;
import io.rowtide.source.capture.client.LogRetention;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;

/**
 * How much log the sources keep for a file's connectors. It is asked of the sources themselves,
 * since a slot grows most while its connector is down. It has no bearing on whether a table is
 * current.
 *
 * @param lines what to print, with why a source could not be asked
 */
public record SlotReport(List<LogRetention> slots, List<String> lines) {
  public static SlotReport of(ReplicationFile file, List<DeployedConnector> connectors) {
    List<LogRetention> slots = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (SlotReport each : Parallel.map(connectors, connector -> of(file, connector))) {
      slots.addAll(each.slots);
      lines.addAll(each.lines);
    }
    slots.forEach(slot -> lines.addAll(slot.sentences()));
    return new SlotReport(slots, lines);
  }

  private static SlotReport of(ReplicationFile file, DeployedConnector connector) {
    try {
      Optional<LogRetention> slot =
          connector.config().capture().equals(Optional.of(SourceConnectorType.LOG))
              ? SlotInspector.retention(file.resolve(connector.config()).settings())
              : Optional.empty();
      return new SlotReport(slot.stream().toList(), List.of());
    } catch (KafkaException | UserException failure) {
      String line =
          "Cannot ask the source how much log it holds for %s: %s"
              .formatted(connector.name(), failure.getMessage());
      return new SlotReport(List.of(), List.of(line));
    }
  }
}
