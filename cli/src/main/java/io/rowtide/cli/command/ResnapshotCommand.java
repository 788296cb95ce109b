package io.rowtide.cli.command;

import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.replication.Replication;
import io.rowtide.cli.run.Choice;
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
  @Mixin private Consent consent = new Consent();

  @Override
  int run(Replication file, Cluster cluster, List<Connector> connectors, Terminal terminal) {
    Choice choice = streams.choice();
    consent.require(
        terminal,
        "This reads %s again, and overwrites or removes each mirror row that differs."
            .formatted(choice.isAll() ? "every table of " + file.name() : choice.patterns()));
    request(cluster, connectors, file, Config.SNAPSHOT_VERSION, choice)
        .forEach(name -> terminal.out().println(name + ": asked for a snapshot"));
    return OK;
  }
}
