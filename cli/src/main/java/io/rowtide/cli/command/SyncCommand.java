package io.rowtide.cli.command;

import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.admin.SourceRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Asks for a run outside the schedule. */
@Command(name = "sync", description = "Reads a file's polled tables now, whatever their schedule.")
public final class SyncCommand extends ClusterCommand {
  @Mixin private StreamsOption streams = new StreamsOption();

  @Override
  int run(AppliedReplication applied, FileWording wording) {
    AppliedReplication polling = applied.only(each -> each.config().isPolled());
    if (polling.connectors().isEmpty()) {
      out()
          .println(
              "No table is polled, so there is nothing to ask for: changes flow as they come.");
    } else {
      polling
          .request(SourceRequest.RUN, streams.selection())
          .forEach(name -> out().println(name + ": asked to run now"));
    }
    return OK;
  }
}
