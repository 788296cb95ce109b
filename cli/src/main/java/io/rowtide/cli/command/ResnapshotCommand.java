package io.rowtide.cli.command;

import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.admin.SourceRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Asks for new snapshots. */
@Command(
    name = "resnapshot",
    description =
        "Reads a file's tables again, and removes from the mirrors what the source lacks.")
public final class ResnapshotCommand extends ClusterCommand {
  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();

  @Override
  int run(AppliedReplication applied) {
    StreamSelection selection = streams.selection();
    confirmation.require(
        terminal(),
        "This reads %s again, and overwrites or removes each mirror row that differs."
            .formatted(
                selection.isAll()
                    ? "every table of " + applied.file().name()
                    : selection.patterns()));
    applied
        .request(SourceRequest.SNAPSHOT, selection)
        .forEach(name -> out().println(name + ": asked for a snapshot"));
    return OK;
  }
}
