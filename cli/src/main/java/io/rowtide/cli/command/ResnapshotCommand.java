package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Asks for new snapshots. */
@Command(
    name = "resnapshot",
    description =
        "Reads a file's tables again, and removes from the mirrors what the source lacks.")
public final class ResnapshotCommand extends FileCommand {
  @Mixin private PipelineOptions options = new PipelineOptions();
  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();

  @Override
  int run(ReplicationFile file) {
    FilePipeline pipeline = options.locate(terminal(), path, file);
    Optional<AppliedReplication> applied = pipeline.cluster().map(unused -> pipeline.applied());
    if (applied.isEmpty()) {
      pipeline.requireState("snapshot");
    }
    StreamSelection selection = streams.selection().within(file);
    confirmation.require(
        terminal(),
        "This reads %s again, and overwrites or removes each mirror row that differs."
            .formatted(selection.words(file.name())));
    if (applied.isEmpty()) {
      return pipeline.localRun(selection, true, true, out()).run() ? OK : NOT_EQUAL;
    }
    applied
        .get()
        .resnapshot(selection)
        .forEach(name -> out().println(name + ": asked for a snapshot"));
    return OK;
  }
}
