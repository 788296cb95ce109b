package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.core.fault.Fault;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Makes a cluster's connectors those of a file. */
@Command(name = "apply", description = "Creates or updates a file's connectors on a cluster.")
public final class ApplyCommand extends FileCommand {
  @Mixin private ConnectOptions connect = new ConnectOptions();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();

  @Option(
      names = "--inline-secrets",
      description =
          "Send passwords as they are. Connect stores them, and shows them to its API's users.")
  private boolean inline;

  @Override
  int run(ReplicationFile file) {
    ConnectCluster cluster = connect.require(terminal());
    AppliedReplication applied = AppliedReplication.of(file, cluster);
    List<DeployedConnector> present = applied.connectors();
    List<ConnectorConfig> wanted =
        file.configsAfter(present).stream()
            .map(config -> SourceRequest.carryOver(forWorkers(file, config), present))
            .map(cluster::withoutLapsedRequests)
            .toList();
    file.requireValid(
        reworded(cluster.problems(wanted), file),
        source -> cluster.client().validate(forWorkers(file, source).settings()));
    reached(file).ifPresent(SelfMirroringCheck::refuse);
    AppliedReplication stale =
        applied.only(old -> wanted.stream().noneMatch(config -> config.name().equals(old.name())));
    if (!stale.connectors().isEmpty()) {
      confirmation.require(
          terminal(),
          "The file no longer has %s. This removes them, with their slots and triggers."
              .formatted(stale.names()));
      stale.remove(out());
    }
    for (ConnectorConfig config : wanted) {
      Optional<ConnectorConfig> old = DeployedConnector.configOf(config.name(), present);
      if (old.equals(Optional.of(config))) {
        out().println(config.name() + ": unchanged");
      } else {
        cluster.put(config);
        out().println(config.name() + (old.isEmpty() ? ": created" : ": updated"));
      }
    }
    for (ConnectorPair pair : file.pairs()) {
      if (DeployedConnector.configOf(pair.source().name(), present)
          .filter(old -> !choosesAlike(old, pair.source()))
          .isPresent()) {
        LedgerAccess.stopWatchingUnchosen(pair, file).ifPresent(out()::println);
      }
    }
    return OK;
  }

  /**
   * The workers answer in Connect's words. The same checks, made here, give the faults behind
   * those.
   */
  private List<String> reworded(List<String> problems, ReplicationFile file) {
    if (problems.isEmpty()) {
      return problems;
    }
    List<Fault> faults =
        reached(file).orElse(List.of()).stream()
            .flatMap(pair -> pair.both().stream())
            .flatMap(config -> LocalValidation.of(config).faults().stream())
            .toList();
    FileWording wording = new FileWording(file, path, connect.typed(), FileWording.Stage.CHECK);
    return problems.stream().map(problem -> wording.reword(problem, faults)).toList();
  }

  private static boolean choosesAlike(ConnectorConfig one, ConnectorConfig other) {
    return Stream.of(ConnectorConfig.TABLES, ConnectorConfig.EXCLUDE)
        .allMatch(key -> one.get(key).equals(other.get(key)));
  }

  /** Empty if only the workers have the passwords. */
  private static Optional<List<ConnectorPair>> reached(ReplicationFile file) {
    try {
      return Optional.of(file.resolvedPairs());
    } catch (UserException unknownSecret) {
      return Optional.empty();
    }
  }

  private ConnectorConfig forWorkers(ReplicationFile file, ConnectorConfig config) {
    List<String> hidden = file.secrets().hiddenIn(config);
    if (!hidden.isEmpty() && !inline) {
      throw new UserException(
          "%s of %s holds a secret, which Connect would store and show. Refer to one that the workers have, as in source: {url: ..., user: ..., password: \"${env:SHOP_PASSWORD}\"}. Or add --inline-secrets."
              .formatted(hidden.get(0), config.name()));
    }
    return file.secrets().inline(config);
  }
}
