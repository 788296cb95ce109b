package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.status.DeployedConnector;
import java.util.List;
import picocli.CommandLine.Command;

/** Holds a file's mirrors still. */
@Command(
    name = "pause",
    description =
        "Pauses a file's sinks and polling. Log and trigger capture go on into Kafka, so that the source holds nothing back.")
public final class PauseCommand extends ClusterCommand {
  @Override
  int run(
      ReplicationFile file,
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      Terminal terminal) {
    List<DeployedConnector> pausing =
        connectors.stream().filter(ConnectCluster::pausesWithItsSink).toList();
    pausing.forEach(cluster::pause);
    for (DeployedConnector connector : pausing) {
      cluster.awaitPaused(connector);
      terminal.out().println(connector.name() + ": paused");
    }
    return OK;
  }
}
