package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.LocalRun;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a file with no cluster. */
@Command(
    name = "run",
    description = "Mirrors a file's tables, on a Kafka and a worker of its own, until Ctrl-C.")
public final class RunCommand extends FileCommand {

  @Option(
      names = "--once",
      description =
          "Catch up, print the counts and end. The next run resumes. It exits 1 if a mirror has not caught up, or is in trouble.")
  private boolean once;

  @Mixin private StateOption state = new StateOption();

  @Mixin private StreamsOption streams = new StreamsOption();

  @Override
  int run(ReplicationFile file) {
    LocalRun.Options options =
        new LocalRun.Options(state.folder(path, file), streams.selection(), once, false);
    return new LocalRun(file, options, out()).run() ? OK : NOT_EQUAL;
  }
}
