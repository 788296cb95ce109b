package io.rowtide.cli.command;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.replication.Replication;
import io.rowtide.cli.run.Choice;
import io.rowtide.core.change.TableId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Mixin;

/** A command on the connectors that {@code apply} has made of a file. */
abstract class ClusterCommand extends FileCommand {
  @Mixin private ConnectOptions connect = new ConnectOptions();

  abstract int run(
      Replication file, Cluster cluster, List<Connector> connectors, Terminal terminal);

  @Override
  final int run(Replication file, Terminal terminal) {
    Cluster cluster = connect.require(terminal);
    return run(file, cluster, connectorsOf(file, cluster), terminal);
  }

  static List<Connector> connectorsOf(Replication file, Cluster cluster) {
    List<Connector> connectors = cluster.connectors(file::owns);
    if (connectors.isEmpty()) {
      throw new Refusal(
          "The cluster has no connector of the replication %s. Run apply first."
              .formatted(file.name()));
    }
    return connectors;
  }

  /** Makes a request of each of these sources that has a chosen table. Returns their names. */
  static List<String> request(
      Cluster cluster,
      List<Connector> connectors,
      Replication file,
      String request,
      Choice choice) {
    Map<Config, Set<TableId>> bySource = new LinkedHashMap<>();
    List<Mirror> mirrors = choice.isAll() ? List.of() : cluster.mirrors(connectors, file);
    choice.requireAmong(mirrors.stream().map(Mirror::table).toList());
    connectors.stream()
        .filter(each -> choice.isAll() && !each.config().isSink())
        .forEach(source -> bySource.put(source.config(), Set.of()));
    for (Mirror mirror : mirrors) {
      if (mirror.source() != null && choice.test(mirror.table())) {
        bySource
            .computeIfAbsent(mirror.source().config(), unused -> new HashSet<>())
            .add(mirror.table());
      }
    }
    bySource.forEach((source, tables) -> cluster.put(Cluster.requesting(source, request, tables)));
    return bySource.keySet().stream().map(Config::name).toList();
  }
}
