package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.TableSelection;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Asks for new snapshots. */
@Command(
    name = "resnapshot",
    description =
        "Reads a file's tables again, and removes from the mirrors what the source lacks.")
public final class ResnapshotCommand extends ClusterCommand {
  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption consent = new ConfirmationOption();

  @Override
  int run(
      ReplicationFile file,
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      Terminal terminal) {
    TableSelection choice = streams.choice();
    consent.require(
        terminal,
        "This reads %s again, and overwrites or removes each mirror row that differs."
            .formatted(choice.isAll() ? "every table of " + file.name() : choice.patterns()));
    request(cluster, connectors, file, ConnectorConfig.SNAPSHOT_VERSION, choice)
        .forEach(name -> terminal.out().println(name + ": asked for a snapshot"));
    return OK;
  }
}
