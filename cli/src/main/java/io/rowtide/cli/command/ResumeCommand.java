package io.rowtide.cli.command;

import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.replication.Replication;
import java.util.List;
import picocli.CommandLine.Command;

/** Goes on after a pause or a failure. */
@Command(
    name = "resume",
    description = "Resumes a file's connectors, and restarts those that have failed.")
public final class ResumeCommand extends ClusterCommand {
  @Override
  int run(Replication file, Cluster cluster, List<Connector> connectors, Terminal terminal) {
    boolean blocked =
        cluster.mirrors(connectors, file).stream()
            .anyMatch(mirror -> mirror.state() == Mirror.State.BLOCKED);
    for (Connector connector : connectors) {
      cluster.resume(connector, blocked);
      terminal.out().println(connector.name() + ": asked to resume");
    }
    return OK;
  }
}
