package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.ConnectorRemoval;
import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cli.status.TableStatus;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.core.change.TableId;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A replication file, and some of its connectors as a cluster has them. */
record AppliedReplication(
    ReplicationFile file, ConnectCluster cluster, List<DeployedConnector> connectors) {
  static AppliedReplication of(ReplicationFile file, ConnectCluster cluster) {
    return new AppliedReplication(file, cluster, cluster.connectors(file::owns));
  }

  static AppliedReplication require(ReplicationFile file, ConnectCluster cluster) {
    AppliedReplication applied = of(file, cluster);
    if (applied.connectors.isEmpty()) {
      throw new UserException(
          "The cluster has no connector of the replication %s. Run apply first."
              .formatted(file.name()));
    }
    return applied;
  }

  AppliedReplication only(Predicate<DeployedConnector> kept) {
    return new AppliedReplication(file, cluster, connectors.stream().filter(kept).toList());
  }

  String names() {
    return connectors.stream().map(DeployedConnector::name).collect(joining(", "));
  }

  MirroredTables read() {
    return cluster.read(connectors, file);
  }

  List<MirroredTable> mirrors() {
    return read().all();
  }

  /** Makes a request of each source that has a selected table. Returns their names. */
  List<String> request(SourceRequest request, StreamSelection selection) {
    Map<DeployedConnector, Set<TableId>> bySource = new LinkedHashMap<>();
    List<MirroredTable> mirrors = selection.within(file).hasEveryTable() ? List.of() : mirrors();
    selection.requireAmong(mirrors.stream().map(MirroredTable::table).toList());
    connectors.stream()
        .filter(each -> selection.hasEveryTable() && each.isSource())
        .filter(each -> selection.hasSource(FileSources.nameOf(each.config())))
        .forEach(source -> bySource.put(source, Set.of()));
    for (MirroredTable mirror : mirrors) {
      if (mirror.source() != null && selection.test(mirror)) {
        bySource.computeIfAbsent(mirror.source(), unused -> new HashSet<>()).add(mirror.table());
      }
    }
    List<String> asked = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    bySource.forEach(
        (source, tables) -> {
          try {
            cluster.request(request, source, tables);
            asked.add(source.name());
          } catch (ConnectRestException refusal) {
            if (FileSources.nameOf(source.config()).isEmpty()) {
              throw refusal;
            }
            failures.add("Cannot ask %s: %s".formatted(source.name(), refusal.getMessage()));
          }
        });
    for (String name : selection.sources()) {
      if (bySource.keySet().stream()
          .noneMatch(each -> FileSources.nameOf(each.config()).equals(name))) {
        failures.add("The cluster has no connector of the source %s to ask.".formatted(name));
      }
    }
    if (!failures.isEmpty() && !asked.isEmpty()) {
      failures.add("These were asked: %s.".formatted(TableStatus.abridged(asked)));
    }
    UserException.throwIfAny(failures);
    return asked;
  }

  /** Also restarts the sinks that have failed, as at a gap under {@code block.action=fail}. */
  List<String> resnapshot(StreamSelection selection) {
    List<String> sources = request(SourceRequest.SNAPSHOT, selection);
    connectors.stream().filter(DeployedConnector::isSink).forEach(cluster::retry);
    return sources;
  }

  /** Returns why some of several sources are still there. */
  List<String> remove(boolean forgetsUnreachable, PrintWriter out) {
    return List.copyOf(
        new ConnectorRemoval(file, cluster, forgetsUnreachable, out).remove(connectors).values());
  }
}
