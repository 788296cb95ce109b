package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cli.worker.WorkerListener;
import io.rowtide.cluster.admin.ConnectCluster;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/**
 * Finds a file's pipeline: on a cluster, in a run that is going on, or in the state of an earlier
 * one.
 */
final class PipelineOptions {
  @Mixin private ConnectOptions connect = new ConnectOptions();
  @Mixin private StateOption state = new StateOption();

  ConnectOptions connect() {
    return connect;
  }

  FilePipeline locate(Terminal terminal, Path path, ReplicationFile file) {
    Path folder = state.folder(path, file);
    Optional<ConnectCluster> cluster = state.unlessGiven(connect.find(terminal));
    return cluster.isPresent()
        ? new FilePipeline(
            cluster,
            folder,
            new FileWording(file, path, connect.typed(), FileWording.Stage.CLUSTER),
            terminal)
        : new FilePipeline(
            WorkerListener.find(folder), folder, state.wording(terminal, path, file), terminal);
  }
}
