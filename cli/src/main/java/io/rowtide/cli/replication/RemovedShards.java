package io.rowtide.cli.replication;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The shards of the sources that a file no longer has, whose rows wait for a decision. The ledger
 * shows them, so a command that was cut off can be run again.
 */
public record RemovedShards(Map<ConnectorConfig, List<LedgerSummary>> bySink) {
  public static final RemovedShards NONE = new RemovedShards(Map.of());

  public static RemovedShards of(ReplicationFile file) {
    Map<ConnectorConfig, List<LedgerSummary>> bySink = new LinkedHashMap<>();
    for (ConnectorPair pair : file.sources().areNamed() ? file.pairs() : List.<ConnectorPair>of()) {
      bySink.computeIfAbsent(file.resolve(pair.sink()), sink -> find(file, pair, sink));
    }
    bySink.values().removeIf(List::isEmpty);
    return new RemovedShards(bySink);
  }

  public boolean isEmpty() {
    return bySink.isEmpty();
  }

  public boolean isReadBy(ConnectorConfig sink) {
    return bySink.values().stream()
        .flatMap(List::stream)
        .map(LedgerSummary::topic)
        .anyMatch(sink.subscription());
  }

  /** The sources' names, with commas between. */
  public String names() {
    return bySink.values().stream()
        .flatMap(List::stream)
        .map(entry -> FileSources.nameOf(entry.topic()))
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /** No sink may be reading their topics any more. */
  public void release(boolean deletesRows, PrintWriter out) {
    bySink.forEach(
        (sink, entries) -> {
          try (SinkInspector target = new SinkInspector(sink.settings())) {
            for (LedgerSummary entry : entries) {
              if (deletesRows) {
                target.deleteShard(entry);
                out.printf("Deleted the rows of %s.%n", entry.place());
              } else {
                target.stopWatching(entry);
                out.printf("Released %s. It keeps its rows.%n", entry.place());
              }
            }
          }
        });
  }

  private static List<LedgerSummary> find(
      ReplicationFile file, ConnectorPair pair, ConnectorConfig sink) {
    if (sink.file().filter(Files::notExists).isPresent()) {
      return List.of();
    }
    String prefix = pair.source().get(ConnectorConfig.PREFIX);
    String shared = prefix.substring(0, prefix.lastIndexOf('.') + 1);
    try (SinkInspector target = new SinkInspector(sink.settings())) {
      return pair.entries(target, List.of()).stream()
          .filter(entry -> !entry.shard().isEmpty() && entry.topic().startsWith(shared))
          .filter(entry -> !file.sources().byName().containsKey(FileSources.nameOf(entry.topic())))
          .filter(entry -> !entry.isOnlyFault())
          .toList();
    }
  }
}
