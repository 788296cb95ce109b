package io.rowtide.cli.run;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.settings.SinkSettings;
import java.util.HashMap;
import java.util.Map;

/**
 * A sink builds indexes in its own time, which a run that ends once it has caught up cuts short.
 */
final class FinalIndexes {
  private FinalIndexes() {}

  /** Builds those that the caught-up mirrors still lack. The sinks must be stopped. */
  static void build(ReplicationFile file, RunPlan plan) {
    for (ConnectorPair pair : file.pairs()) {
      if (pair.sink().settings().keySet().stream()
          .noneMatch(key -> key.endsWith(SinkSettings.INDEXES.key()))) {
        continue;
      }
      Map<String, TableId> byTopic = new HashMap<>();
      plan.chosen().stream()
          .filter(table -> table.source().name().equals(pair.source().name()))
          .forEach(table -> byTopic.put(table.topic(), table.id()));
      try (SinkInspector sink = new SinkInspector(file.resolve(pair.sink()).settings())) {
        sink.ledger(byTopic.values()).stream()
            .filter(entry -> entry.source().equals(byTopic.get(entry.topic())))
            .filter(entry -> !entry.snapshotting() && !entry.status().is(LedgerStatus.BLOCKED))
            .forEach(sink::buildIndexes);
      }
    }
  }
}
