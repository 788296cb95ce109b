package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command on a replication file. */
abstract class FileCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The replication file.")
  Path path = Path.of("");

  abstract int run(ReplicationFile file);

  @Override
  public final Integer call() {
    return run(ReplicationFile.read(path, terminal().environment()));
  }
}
