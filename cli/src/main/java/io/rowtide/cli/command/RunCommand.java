package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.LocalRun;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a file with no cluster. */
@Command(
    name = "run",
    description = "Mirrors a file's tables, on a Kafka and a worker of its own, until Ctrl-C.")
public final class RunCommand extends FileCommand {
  static final String STATE =
      "Where run keeps its state. By default, .rowtide/<name> beside the file.";

  @Option(
      names = "--once",
      description =
          "Catch up, print the counts and end. The next run resumes. It exits 1 if a mirror has not caught up, or is in trouble.")
  private boolean once;

  @Option(names = "--state", paramLabel = "FOLDER", description = STATE)
  private Optional<Path> state = Optional.empty();

  @Mixin private StreamsOption streams = new StreamsOption();

  @Override
  int run(ReplicationFile file, Terminal terminal) {
    LocalRun.Options options =
        new LocalRun.Options(stateOf(file, state), streams.choice(), once, false);
    return new LocalRun(file, options, terminal.out()).run() ? OK : NOT_EQUAL;
  }
}
