package io.rowtide.cli.command;

import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import picocli.CommandLine.Command;

/** Goes on after a pause or a failure. */
@Command(
    name = "resume",
    description = "Resumes a file's connectors, and restarts those that have failed.")
public final class ResumeCommand extends ClusterCommand {
  @Override
  int run(AppliedReplication applied) {
    boolean blocked = applied.mirrors().stream().anyMatch(MirroredTable::isBlocked);
    for (DeployedConnector connector : applied.connectors()) {
      applied.cluster().resume(connector, blocked);
      out().println(connector.name() + ": asked to resume");
    }
    return OK;
  }
}
