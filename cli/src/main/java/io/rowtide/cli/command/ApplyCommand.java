package io.rowtide.cli.command;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.cluster.Ledgers;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Pair;
import io.rowtide.cli.pipeline.SelfMirroring;
import io.rowtide.cli.replication.Replication;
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
  @Mixin private Consent consent = new Consent();

  @Option(
      names = "--inline-secrets",
      description =
          "Send passwords as they are. Connect stores them, and shows them to its API's users.")
  private boolean inline;

  @Override
  int run(Replication file, Terminal terminal) {
    Cluster cluster = connect.require(terminal);
    List<Connector> present = cluster.connectors(file::owns);
    List<Config> wanted =
        file.pairs().stream()
            .flatMap(pair -> pair.both().stream())
            .map(config -> Cluster.succeeding(forWorkers(file, config), present))
            .map(cluster::withoutLapsedRequests)
            .toList();
    file.requireValid(
        cluster.problems(wanted),
        source -> cluster.client().validate(forWorkers(file, source).settings()));
    reached(file).ifPresent(SelfMirroring::refuse);
    List<Connector> stale =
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
    for (Config config : wanted) {
      Optional<Config> old =
          present.stream()
              .map(Connector::config)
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
    for (Pair pair : file.pairs()) {
      if (present.stream()
          .map(Connector::config)
          .anyMatch(
              old ->
                  old.name().equals(pair.source().name()) && !choosesAlike(old, pair.source()))) {
        Ledgers.stopWatchingUnchosen(pair, file).ifPresent(terminal.out()::println);
      }
    }
    return OK;
  }

  private static boolean choosesAlike(Config one, Config other) {
    return Stream.of(Config.TABLES, Config.EXCLUDE)
        .allMatch(key -> one.get(key).equals(other.get(key)));
  }

  /** Empty if only the workers have the passwords. */
  private static Optional<List<Pair>> reached(Replication file) {
    List<Pair> pairs = file.pairs();
    try {
      return Optional.of(pairs.stream().map(pair -> pair.map(file::resolve)).toList());
    } catch (Refusal unknownSecret) {
      return Optional.empty();
    }
  }

  private Config forWorkers(Replication file, Config config) {
    List<String> hidden = file.secrets().hiddenIn(config);
    if (!hidden.isEmpty() && !inline) {
      throw new Refusal(
          "%s of %s holds a secret, which Connect would store and show. Refer to one that the workers have, as in source: {url: ..., user: ..., password: \"${env:SHOP_PASSWORD}\"}. Or add --inline-secrets."
              .formatted(hidden.get(0), config.name()));
    }
    return file.secrets().inline(config);
  }
}
