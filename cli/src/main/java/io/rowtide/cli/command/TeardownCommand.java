package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.LocalCluster;
import io.rowtide.cli.run.RunStateFolder;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.status.DeployedConnector;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Leaves nothing of a replication in its source. */
@Command(
    name = "teardown",
    description =
        "Removes a file's connectors, or the state of run, and the slots, publications and triggers that they made. The mirrors stay.")
public final class TeardownCommand extends FileCommand {
  @Mixin private ConnectOptions connect = new ConnectOptions();
  @Mixin private ConfirmationOption consent = new ConfirmationOption();

  @Option(names = "--state", paramLabel = "FOLDER", description = RunCommand.STATE)
  private Optional<Path> state = Optional.empty();

  @Override
  int run(ReplicationFile file, Terminal terminal) {
    Optional<ConnectCluster> cluster = connect.find(terminal).filter(unused -> state.isEmpty());
    Path folder = stateOf(file, state);
    if (cluster.isPresent()) {
      List<DeployedConnector> connectors = cluster.get().connectors(file::owns);
      if (connectors.isEmpty()) {
        throw new UserException(
            "The cluster has no connector of the replication %s. To remove what run made, add --state %s."
                .formatted(file.name(), folder));
      }
      consent.require(
          terminal,
          "This removes %s, with their offsets, slots, publications and triggers."
              .formatted(names(connectors)));
      remove(cluster.get(), connectors, file, terminal);
    } else if (RunStateFolder.exists(folder)) {
      consent.require(
          terminal,
          "This removes %s, and the slots, publications and triggers of %s."
              .formatted(folder, file.name()));
      removeLocal(file, folder, terminal);
    } else {
      consent.require(
          terminal,
          "%s holds no state of a run, and --connect names no cluster. This removes any slots, publications and triggers of %s from the source, which breaks connectors that still use them."
              .formatted(folder, file.name()));
      for (ConnectorPair pair : file.pairs()) {
        ConnectCluster.uninstall(file.resolve(pair.source()), List.of())
            .forEach(removed -> terminal.out().printf("Removed %s.%n", removed));
      }
    }
    return OK;
  }

  /** Only the state knows of a connector that the file has lost since its last run. */
  private static void removeLocal(ReplicationFile file, Path folder, Terminal terminal) {
    try (RunStateFolder state = new RunStateFolder(folder)) {
      try (LocalCluster local = new LocalCluster(state)) {
        // Connect cannot stop a connector whose mask has no secret.
        file.pairs().forEach(pair -> pair.map(config -> local.lend(config, file.secrets())));
        ConnectCluster cluster = local.start();
        LocalCluster.requireOwner(file, cluster, folder);
        remove(cluster, cluster.connectors(file::owns), file, terminal);
      }
      state.delete();
      terminal.out().printf("Removed %s.%n", folder);
    }
  }

  /** Sources come first: if theirs cannot be cleaned up, nothing else has gone. */
  static void remove(
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      ReplicationFile file,
      Terminal terminal) {
    for (DeployedConnector connector :
        connectors.stream().sorted(Comparator.comparing(each -> each.config().isSink())).toList()) {
      cluster
          .remove(connector.config(), file)
          .forEach(removed -> terminal.out().printf("Removed %s.%n", removed));
      terminal.out().printf("Removed the connector %s.%n", connector.name());
    }
  }

  static String names(List<DeployedConnector> connectors) {
    return connectors.stream().map(DeployedConnector::name).collect(joining(", "));
  }
}
