package io.rowtide.cli.command;

import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import picocli.CommandLine.Command;

/** Goes on after a pause or a failure. */
@Command(
    name = "resume",
    description = "Resumes a file's connectors, and restarts those that have failed.")
public final class ResumeCommand extends ClusterCommand {
  @Override
  int run(AppliedReplication applied, FileWording wording) {

    for (DeployedConnector connector : applied.connectors()) {
      applied.cluster().resume(connector);
      out().println(connector.name() + ": asked to resume");
    }
    if (applied.connectors().stream().anyMatch(each -> each.heldTablesTrace().isPresent())) {
      new FaultReader(applied.cluster(), applied.file(), applied.file()::owns)
          .refreshStatus()
          .forEach(out()::println);
      if (applied.mirrors().stream().anyMatch(MirroredTable::isHeld)) {
        out()
            .printf(
                "A held table goes on by itself once its cause is gone. To see the cause, run %s%n",
                wording.command("resolve", null));
      }
    }
    return OK;
  }
}
