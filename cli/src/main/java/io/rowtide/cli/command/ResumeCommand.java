package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import java.util.List;
import picocli.CommandLine.Command;

/** Goes on after a pause or a failure. */
@Command(
    name = "resume",
    description = "Resumes a file's connectors, and restarts those that have failed.")
public final class ResumeCommand extends ClusterCommand {
  @Override
  int run(
      ReplicationFile file,
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      Terminal terminal) {
    boolean blocked =
        cluster.mirrors(connectors, file).stream()
            .anyMatch(mirror -> mirror.state() == MirroredTable.State.BLOCKED);
    for (DeployedConnector connector : connectors) {
      cluster.resume(connector, blocked);
      terminal.out().println(connector.name() + ": asked to resume");
    }
    return OK;
  }
}
