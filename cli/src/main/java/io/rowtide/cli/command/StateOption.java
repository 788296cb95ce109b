package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.RunStateFolder;
import io.rowtide.cluster.UserException;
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

  /** The folder of an earlier run, for a task that needs the pipeline and has no cluster. */
  Path existingFolder(Path path, ReplicationFile file, String task) {
    Path folder = folder(path, file);
    if (!RunStateFolder.exists(folder)) {
      throw new UserException(
          "A %s goes through the pipeline. Name the cluster with --connect, or the folder of run with --state."
              .formatted(task));
    }
    return folder;
  }

  /** A folder that was named wins over a cluster, which may come from the environment. */
  Optional<ConnectCluster> unlessGiven(Optional<ConnectCluster> cluster) {
    return cluster.filter(unused -> given.isEmpty());
  }
}
