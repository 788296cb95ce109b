package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.TableSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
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
      ReplicationFile file,
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      Terminal terminal);

  @Override
  final int run(ReplicationFile file, Terminal terminal) {
    ConnectCluster cluster = connect.require(terminal);
    return run(file, cluster, connectorsOf(file, cluster), terminal);
  }

  static List<DeployedConnector> connectorsOf(ReplicationFile file, ConnectCluster cluster) {
    List<DeployedConnector> connectors = cluster.connectors(file::owns);
    if (connectors.isEmpty()) {
      throw new UserException(
          "The cluster has no connector of the replication %s. Run apply first."
              .formatted(file.name()));
    }
    return connectors;
  }

  /** Makes a request of each of these sources that has a chosen table. Returns their names. */
  static List<String> request(
      ConnectCluster cluster,
      List<DeployedConnector> connectors,
      ReplicationFile file,
      String request,
      TableSelection choice) {
    Map<ConnectorConfig, Set<TableId>> bySource = new LinkedHashMap<>();
    List<MirroredTable> mirrors = choice.isAll() ? List.of() : cluster.mirrors(connectors, file);
    choice.requireAmong(mirrors.stream().map(MirroredTable::table).toList());
    connectors.stream()
        .filter(each -> choice.isAll() && !each.config().isSink())
        .forEach(source -> bySource.put(source.config(), Set.of()));
    for (MirroredTable mirror : mirrors) {
      if (mirror.source() != null && choice.test(mirror.table())) {
        bySource
            .computeIfAbsent(mirror.source().config(), unused -> new HashSet<>())
            .add(mirror.table());
      }
    }
    bySource.forEach(
        (source, tables) -> cluster.put(ConnectCluster.requesting(source, request, tables)));
    return bySource.keySet().stream().map(ConnectorConfig::name).toList();
  }
}
