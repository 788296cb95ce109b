package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.LocalRun;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a file with no cluster. */
@Command(
    name = "run",
    description = "Mirrors a file's tables, in this process and with no Kafka, until Ctrl-C.")
public final class RunCommand extends FileCommand {

  @Option(
      names = "--once",
      description =
          "Catch up, print the counts and end. The next run resumes. It exits 1 if a mirror has not caught up, or is held or in other trouble.")
  private boolean once;

  @Mixin private ForgetOption forget = new ForgetOption();
  @Mixin private StateOption state = new StateOption();

  @Mixin private StreamsOption streams = new StreamsOption();

  @Override
  int run(ReplicationFile file) {
    FilePipeline pipeline =
        new FilePipeline(
            Optional.empty(),
            state.folder(path, file),
            state.wording(terminal(), path, file),
            terminal());
    LocalRun.Options options =
        new LocalRun.Options(
            pipeline.folder(), streams.selection(), once, false, true, forget.isGiven());
    return pipeline.localRun(options, out()).run() ? OK : NOT_EQUAL;
  }
}
