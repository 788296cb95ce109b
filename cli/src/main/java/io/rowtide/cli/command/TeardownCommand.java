package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.worker.LocalWorker;
import io.rowtide.cli.worker.RunStateFolder;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorPair;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Leaves nothing of a replication in its source. */
@Command(
    name = "teardown",
    description =
        "Removes a file's connectors, or the state of run, and the slots, publications and triggers that they made. The mirrors stay.")
public final class TeardownCommand extends FileCommand {
  @Mixin private ConnectOptions connect = new ConnectOptions();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();

  @Mixin private ForgetOption forget = new ForgetOption();
  @Mixin private StateOption state = new StateOption();

  @Override
  int run(ReplicationFile file) {
    Optional<ConnectCluster> cluster = state.unlessGiven(connect.find(terminal()));
    Path folder = state.folder(path, file);
    if (cluster.isPresent()) {
      AppliedReplication applied = AppliedReplication.of(file, cluster.get());
      if (applied.connectors().isEmpty()) {
        throw new UserException(
            "The cluster has no connector of the replication %s. To remove what run made, add --state %s."
                .formatted(file.name(), folder));
      }
      confirmation.require(
          terminal(),
          "This removes %s, with their offsets, slots, publications and triggers."
              .formatted(applied.names()));
      UserException.throwIfAny(applied.remove(forget.isGiven(), out()));
    } else if (RunStateFolder.exists(folder)) {
      confirmation.require(
          terminal(),
          "This removes %s, and the slots, publications and triggers of %s."
              .formatted(folder, file.name()));
      removeLocal(file, folder);
    } else {
      confirmation.require(
          terminal(),
          "%s holds no state of a run, and --connect names no cluster. This removes any slots, publications and triggers of %s from the source, which breaks connectors that still use them."
              .formatted(folder, file.name()));
      ReachableSources reached = ReachableSources.of(file, name -> true);
      for (ConnectorPair pair : reached.file().pairs()) {
        ConnectCluster.uninstall(file.resolve(pair.source()), List.of())
            .forEach(removed -> out().printf("Removed %s.%n", removed));
      }
      UserException.throwIfAny(List.copyOf(reached.unreachable().values()));
    }
    return OK;
  }

  /** Only the state knows of a connector that the file has lost since its last run. */
  private void removeLocal(ReplicationFile file, Path folder) {
    try (RunStateFolder stored = new RunStateFolder(folder)) {
      try (LocalWorker worker = new LocalWorker(stored, file)) {
        UserException.throwIfAny(
            AppliedReplication.of(file, worker.cluster()).remove(forget.isGiven(), out()));
      }
      stored.delete();
      out().printf("Removed %s.%n", folder);
    }
  }
}
