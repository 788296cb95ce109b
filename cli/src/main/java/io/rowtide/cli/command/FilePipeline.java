package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.LocalRun;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cli.worker.RunStateFolder;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a file's connectors are.
 *
 * @param cluster empty if none was named, and no run is going on
 * @param folder where {@code run} keeps its state
 */
record FilePipeline(
    Optional<ConnectCluster> cluster, Path folder, FileWording wording, Terminal terminal) {
  ReplicationFile file() {
    return wording.file();
  }

  AppliedReplication applied() {
    if (isBetweenRuns()) {
      throw new UserException(
          "No run of this file is going, and this command needs one. Start rowtide run with no --once, or name a cluster with --connect.");
    }
    return AppliedReplication.require(file(), cluster.orElseThrow(ConnectOptions::unnamed));
  }

  boolean isBetweenRuns() {
    return cluster.isEmpty() && RunStateFolder.exists(folder);
  }

  /** For a task that needs the pipeline, and has no cluster. */
  void requireState(String task) {
    if (!RunStateFolder.exists(folder)) {
      throw new UserException(
          "A %s goes through the pipeline. Name the cluster with --connect, or the folder of run with --state."
              .formatted(task));
    }
  }

  LocalRun localRun(StreamSelection streams, boolean once, boolean resnapshot, PrintWriter out) {
    return localRun(new LocalRun.Options(folder, streams, once, resnapshot, true, false), out);
  }

  /** A run to the present that mends nothing by itself, since the user chooses each remedy. */
  LocalRun remedyRun(StreamSelection streams, PrintWriter out) {
    return localRun(new LocalRun.Options(folder, streams, true, false, false, false), out);
  }

  LocalRun localRun(LocalRun.Options options, PrintWriter out) {
    return new LocalRun(
        wording, () -> ReplicationFile.read(wording.path(), terminal.environment()), options, out);
  }
}
