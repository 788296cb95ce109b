package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Asks for a run outside the schedule. */
@Command(name = "sync", description = "Reads a file's polled tables now, whatever their schedule.")
public final class SyncCommand extends ClusterCommand {
  @Mixin private StreamsOption streams = new StreamsOption();

  @Override
  int run(
      ReplicationFile file,
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      Terminal terminal) {
    List<DeployedConnector> polling =
        connectors.stream().filter(each -> each.config().isPolled()).toList();
    if (polling.isEmpty()) {
      terminal
          .out()
          .println(
              "No table is polled, so there is nothing to ask for: changes flow as they come.");
    } else {
      request(cluster, polling, file, ConnectorConfig.RUN_REQUEST, streams.choice())
          .forEach(name -> terminal.out().println(name + ": asked to run now"));
    }
    return OK;
  }
}
