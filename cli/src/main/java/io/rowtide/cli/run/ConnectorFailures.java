package io.rowtide.cli.run;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.wording.CommandWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.source.capture.emit.Topics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The connectors of a run that cannot go on. One of several sources is told of and left behind. Any
 * other connector ends the run, as does the last source.
 */
final class ConnectorFailures {
  private static final String RESTART = "Here, a task restarts when you run the command again.";

  private static final TableId ANY_TABLE = new TableId("schema", "table");

  private final CommandWording wording;
  private final Consumer<String> out;

  /** The cause for each failed source connector, as of the last reading. */
  private Map<DeployedConnector, String> failed = Map.of();

  private final Set<String> told = new HashSet<>();

  ConnectorFailures(CommandWording wording, Consumer<String> out) {
    this.wording = wording;
    this.out = out;
  }

  /**
   * Under {@code block.action=fail}, the fault that has stopped a task may be in the ledger too.
   *
   * @param stuck the trouble of sources that run, and that no table of theirs shows
   */
  void see(MirroredTables reading, Map<DeployedConnector, String> stuck) {
    Map<DeployedConnector, String> causes = new LinkedHashMap<>(stuck);
    for (DeployedConnector connector : reading.connectors()) {
      List<Fault> faults = reading.faultsOf(connector).orElse(List.of());
      connector
          .failure()
          .ifPresent(
              failure -> causes.put(connector, wordingOf(connector).reword(failure, faults)));
    }
    boolean othersGoOn =
        causes.keySet().stream().noneMatch(each -> nameOf(each).isEmpty())
            && reading.connectors().stream()
                .anyMatch(each -> each.isSource() && !causes.containsKey(each));
    if (!causes.isEmpty() && !othersGoOn) {
      boolean anyTask = causes.keySet().stream().anyMatch(each -> each.failure().isPresent());
      throw new UserException(
          causes.entrySet().stream().map(ConnectorFailures::describe).collect(joining("\n"))
              + (anyTask ? "\n" + RESTART : ""));
    }
    failed = causes;
    told.retainAll(causes.keySet().stream().map(DeployedConnector::name).toList());
    causes.entrySet().stream()
        .filter(cause -> told.add(cause.getKey().name()))
        .forEach(cause -> out.accept(describe(cause) + "\nThe other sources go on. " + RESTART));
  }

  /** The names of the failed connectors. */
  Set<String> connectors() {
    return told;
  }

  /** Their sources' names in the file. */
  List<String> sources() {
    return failed.keySet().stream().map(ConnectorFailures::nameOf).distinct().toList();
  }

  private FaultWording wordingOf(DeployedConnector connector) {
    // Any topic of a source has its name.
    return connector.isSink()
        ? wording
        : wording.about(Topics.of(connector.config().get(ConnectorConfig.PREFIX), ANY_TABLE));
  }

  private static String describe(Map.Entry<DeployedConnector, String> cause) {
    String name = nameOf(cause.getKey());
    return name.isEmpty()
        ? cause.getValue()
        : "The source %s has failed: %s".formatted(name, cause.getValue());
  }

  private static String nameOf(DeployedConnector connector) {
    return FileSources.nameOf(connector.config());
  }
}
