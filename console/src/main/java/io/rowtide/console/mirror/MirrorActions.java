package io.rowtide.console.mirror;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.connection.ConnectionRegistry;
import java.util.List;

/** What an editor can do to one mirror. Each returns what to tell them. */
record MirrorActions(ConnectCluster cluster, ConnectionRegistry connections) {

  String sync(MirroredTable mirror) {
    ConnectorConfig source = source(mirror);
    if (!source.isPolled()) {
      throw new UserException(
          "This table's changes flow as they come, so there is no run to ask for.");
    }
    cluster.put(SourceRequest.RUN.addTo(source, List.of(mirror.table())));
    return "Asked for a run.";
  }

  String pause(MirroredTable mirror) {
    List<DeployedConnector> pausing =
        mirror.connectors().filter(ConnectCluster::pausesWithItsSink).toList();
    if (pausing.isEmpty()) {
      throw new UserException("No sink reads this table, so there is nothing to pause.");
    }
    pausing.forEach(cluster::pause);
    return "Paused.";
  }

  String resume(MirroredTable mirror) {
    mirror.connectors().forEach(connector -> cluster.resume(connector, mirror.isBlocked()));
    return "Resumed.";
  }

  /** A sink that has stopped at a gap goes on once the snapshot is in its topic. */
  String resnapshot(MirroredTable mirror) {
    cluster.put(SourceRequest.SNAPSHOT.addTo(source(mirror), List.of(mirror.table())));
    if (mirror.sink() != null && mirror.state().isTrouble()) {
      cluster.retry(mirror.sink(), mirror.isBlocked());
    }
    return "Asked for a snapshot."
        + (mirror.connectors().anyMatch(DeployedConnector::isHalted)
            ? " It waits until you resume."
            : "");
  }

  String release(MirroredTable mirror) {
    if (!mirror.isOrphaned() || mirror.sink() == null || mirror.ledger() == null) {
      throw new UserException(
          "%s is not orphaned. To stop mirroring it, delete it.".formatted(mirror.table()));
    }
    LedgerAccess.release(connections.resolve(mirror.sink().config()), mirror.ledger());
    return "Released %s. It keeps its rows.".formatted(mirror.ledger().mirror());
  }

  String checkDrift(MirroredTable mirror) {
    PairPreview.Table table =
        PairPreview.tables(pair(mirror), mirror.table()::equals).stream()
            .findAny()
            .orElseThrow(
                () ->
                    new UserException(
                        "The source has no table %s that its connection can read."
                            .formatted(mirror.table())));
    if (table.problem() != null) {
      return table.problem();
    }
    return table.ddl().isEmpty()
        ? "No drift: the mirror fits the source's table."
        : "At the table's next change, the sink will run:\n"
            + table.ddl().stream().map("  %s;"::formatted).collect(joining("\n"));
  }

  /** As it is now: someone may have changed it since the last reading. */
  ConnectorConfig source(MirroredTable mirror) {
    return cluster.connectors(mirror.sourceName()::equals).stream()
        .map(DeployedConnector::config)
        .findAny()
        .orElseThrow(
            () ->
                new UserException(
                    "The topic %s is not from one of Rowtide's sources on this cluster. Do that at its producer."
                        .formatted(mirror.topic())));
  }

  ConnectorPair pair(MirroredTable mirror) {
    if (mirror.sink() == null) {
      throw new UserException("No sink reads this table, so it has no mirror.");
    }
    return new ConnectorPair(source(mirror), mirror.sink().config()).map(connections::resolve);
  }
}
