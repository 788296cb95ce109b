package io.rowtide.cli.command;

import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.status.DeployedConnector;
import java.util.List;
import picocli.CommandLine.Command;

/** Holds a file's mirrors still. */
@Command(
    name = "pause",
    description =
        "Pauses a file's sinks and polling. Log and trigger capture go on, so that the source holds nothing back.")
public final class PauseCommand extends ClusterCommand {
  @Override
  int run(AppliedReplication applied, FileWording wording) {
    ConnectCluster cluster = applied.cluster();
    List<DeployedConnector> pausing = applied.only(ConnectCluster::pausesWithItsSink).connectors();
    pausing.forEach(connector -> cluster.client().pause(connector.name()));
    for (DeployedConnector connector : pausing) {
      cluster.awaitPaused(connector);
      out().println(connector.name() + ": paused");
    }
    return OK;
  }
}
