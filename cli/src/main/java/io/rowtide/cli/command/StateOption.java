package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cli.wording.ShellWord;
import io.rowtide.cluster.admin.ConnectCluster;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Names the state folder of {@code run}. */
final class StateOption {
  @Option(
      names = "--state",
      paramLabel = "FOLDER",
      description = "Where run keeps its state. By default, .rowtide/<name> beside the file.")
  private Optional<Path> given = Optional.empty();

  Path folder(Path path, ReplicationFile file) {
    return given.orElseGet(() -> path.resolveSibling(".rowtide").resolve(file.name()));
  }

  /** Words for a run, whose commands must not be led astray by a cluster in the environment. */
  FileWording wording(Terminal terminal, Path path, ReplicationFile file) {
    boolean needed = given.isPresent() || ConnectOptions.isNamedIn(terminal.environment());
    String option = needed ? " --state " + ShellWord.of(folder(path, file)) : "";
    return new FileWording(file, path, option, FileWording.Stage.RUN);
  }

  /** A folder that was named wins over a cluster, which may come from the environment. */
  Optional<ConnectCluster> unlessGiven(Optional<ConnectCluster> cluster) {
    return cluster.filter(unused -> given.isEmpty());
  }
}
