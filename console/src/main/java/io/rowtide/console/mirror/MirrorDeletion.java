package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.watch.ClusterWatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Stops mirroring a table, by editing its connectors' configs or by removing them. */
record MirrorDeletion(
    ConnectCluster cluster, ConnectionRegistry connections, ClusterWatcher watcher) {

  /** The mirror's table stays. With the source's last table, the connectors that only it had go. */
  String delete(MirroredTable mirror, ConnectorConfig source, boolean toldItIsLast) {
    List<MirroredTable> others = watcher.view().besides(mirror);
    DeployedConnector sink = mirror.sink();
    if (watcher.view().outage() != null
        || ActionImpact.of(mirror, others).isLast() != toldItIsLast
        || !source.equals(Objects.requireNonNull(mirror.source()).config())) {
      throw new UserException(
          "The cluster has changed since this page was drawn. Close this, and look again.");
    } else if (!toldItIsLast) {
      return removeTable(mirror, source, others);
    }
    List<String> removed = new ArrayList<>(cluster.remove(source, connections));
    if (sink != null
        && sink.name().equals(source.get(ConnectorConfig.PREFIX) + ConnectorPair.SINK_ENDING)
        && others.stream().noneMatch(other -> sink.name().equals(other.sinkName()))) {
      cluster.remove(sink.config(), connections);
      removed.add(sink.name());
    }
    removed.add(source.name());
    return "Removed %s. The mirror keeps its rows.".formatted(String.join(", ", removed));
  }

  /** The events that block it would otherwise go on stopping its sink's other tables. */
  private String removeTable(
      MirroredTable mirror, ConnectorConfig source, List<MirroredTable> others) {
    if (others.stream()
        .anyMatch(
            other ->
                !other.topic().equals(mirror.topic())
                    && other.topic().equalsIgnoreCase(mirror.topic()))) {
      throw new UserException(
          "Another table's name differs only in letter case. Add this one to %s of %s yourself, in double quotes."
              .formatted(ConnectorConfig.EXCLUDE, source.name()));
    }
    ConnectorConfig left = TableRemoval.without(source, mirror.table());
    cluster.put(
        cluster.problems(List.of(left)).isEmpty()
            ? left
            : TableRemoval.expectingHiddenColumns(left));
    DeployedConnector sink = mirror.sink();
    if (sink != null && (mirror.isBlocked() || mirror.state() == MirroredTable.State.GAP)) {
      cluster.put(TableRemoval.unsubscribed(sink.config(), mirror.topic()));
    }
    Optional<String> note =
        Optional.ofNullable(sink)
            .flatMap(
                reader ->
                    LedgerAccess.stopWatchingUnchosen(
                        new ConnectorPair(left, reader.config()), connections));
    return "%s is no longer mirrored. Its mirror keeps its rows.%s"
        .formatted(mirror.table(), note.map(" "::concat).orElse(""));
  }
}
