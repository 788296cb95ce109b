package io.rowtide.cli.command;

import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.replication.Replication;
import java.util.List;
import picocli.CommandLine.Command;

/** Holds a file's mirrors still. */
@Command(
    name = "pause",
    description =
        "Pauses a file's sinks and polling. Log and trigger capture go on into Kafka, so that the source holds nothing back.")
public final class PauseCommand extends ClusterCommand {
  @Override
  int run(Replication file, Cluster cluster, List<Connector> connectors, Terminal terminal) {
    List<Connector> pausing = connectors.stream().filter(Cluster::pausesWithItsSink).toList();
    pausing.forEach(cluster::pause);
    for (Connector connector : pausing) {
      cluster.awaitPaused(connector);
      terminal.out().println(connector.name() + ": paused");
    }
    return OK;
  }
}
