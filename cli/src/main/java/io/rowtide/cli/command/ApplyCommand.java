package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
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
  @Mixin private ConfirmationOption consent = new ConfirmationOption();

  @Option(
      names = "--inline-secrets",
      description =
          "Send passwords as they are. Connect stores them, and shows them to its API's users.")
  private boolean inline;

  @Override
  int run(ReplicationFile file, Terminal terminal) {
    ConnectCluster cluster = connect.require(terminal);
    List<DeployedConnector> present = cluster.connectors(file::owns);
    List<ConnectorConfig> wanted =
        file.pairs().stream()
            .flatMap(pair -> pair.both().stream())
            .map(config -> ConnectCluster.succeeding(forWorkers(file, config), present))
            .map(cluster::withoutLapsedRequests)
            .toList();
    file.requireValid(
        cluster.problems(wanted),
        source -> cluster.client().validate(forWorkers(file, source).settings()));
    reached(file).ifPresent(SelfMirroringCheck::refuse);
    List<DeployedConnector> stale =
        present.stream()
            .filter(old -> wanted.stream().noneMatch(config -> config.name().equals(old.name())))
            .toList();
    if (!stale.isEmpty()) {
      consent.require(
          terminal,
          "The file no longer has %s. This removes them, with their slots and triggers."
              .formatted(TeardownCommand.names(stale)));
      TeardownCommand.remove(cluster, stale, file, terminal);
    }
    for (ConnectorConfig config : wanted) {
      Optional<ConnectorConfig> old =
          present.stream()
              .map(DeployedConnector::config)
              .filter(each -> each.name().equals(config.name()))
              .findAny();
      if (!old.equals(Optional.of(config))) {
        cluster.put(config);
      }
      terminal
          .out()
          .printf(
              "%s: %s%n",
              config.name(),
              old.isEmpty() ? "created" : old.get().equals(config) ? "unchanged" : "updated");
    }
    for (ConnectorPair pair : file.pairs()) {
      if (present.stream()
          .map(DeployedConnector::config)
          .anyMatch(
              old ->
                  old.name().equals(pair.source().name()) && !choosesAlike(old, pair.source()))) {
        LedgerAccess.stopWatchingUnchosen(pair, file).ifPresent(terminal.out()::println);
      }
    }
    return OK;
  }

  private static boolean choosesAlike(ConnectorConfig one, ConnectorConfig other) {
    return Stream.of(ConnectorConfig.TABLES, ConnectorConfig.EXCLUDE)
        .allMatch(key -> one.get(key).equals(other.get(key)));
  }

  /** Empty if only the workers have the passwords. */
  private static Optional<List<ConnectorPair>> reached(ReplicationFile file) {
    List<ConnectorPair> pairs = file.pairs();
    try {
      return Optional.of(pairs.stream().map(pair -> pair.map(file::resolve)).toList());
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
