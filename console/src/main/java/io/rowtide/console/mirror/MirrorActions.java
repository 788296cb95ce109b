package io.rowtide.console.mirror;

import static java.util.stream.Collectors.joining;

import io.javalin.http.NotFoundResponse;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.ExtractLogin;
import io.rowtide.console.watch.ClusterWatcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The plain actions on one mirror. Each returns what to tell the editor. */
record MirrorActions(ConnectCluster cluster, ConnectionRegistry connections) {

  String sync(MirroredTable mirror) {
    DeployedConnector source = source(mirror);
    if (!source.config().isPolled()) {
      throw new UserException(
          "This table's changes flow as they come, so there is no run to ask for.");
    }
    cluster.request(SourceRequest.RUN, source, List.of(mirror.table()));
    return "Asked for a run.";
  }

  String pause(MirroredTable mirror) {
    List<DeployedConnector> pausing =
        mirror.connectors().filter(ConnectCluster::pausesWithItsSink).toList();
    if (pausing.isEmpty()) {
      throw new UserException("No sink reads this table, so there is nothing to pause.");
    }
    pausing.forEach(connector -> cluster.client().pause(connector.name()));
    return "Paused.";
  }

  String resume(MirroredTable mirror) {
    mirror.connectors().forEach(cluster::resume);
    return "Resumed.";
  }

  /** A table that is held at a gap goes on once the snapshot is in its topic. */
  String resnapshot(MirroredTable mirror, boolean toldItIsWhole) {
    source(mirror);
    if (ActionImpact.needsWholeSnapshot(mirror) != toldItIsWhole) {
      throw changed();
    }
    cluster.resnapshot(List.of(mirror), toldItIsWhole);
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
    return "Released %s. It keeps its rows.".formatted(mirror.ledger().place());
  }

  String checkDrift(MirroredTable mirror, Map<String, String> secrets) {
    List<PairPreview.Table> found =
        PairPreview.tables(
            pair(mirror, secrets), mirror.table()::equals, ConsoleWording.CAUSE_ALONE);
    if (found.isEmpty()) {
      throw new UserException(
          "The console cannot read the table %s in its source.".formatted(mirror.table()));
    }
    PairPreview.Table table = found.get(0);
    if (table.problem() != null) {
      return SettingLabels.reword(table.problem());
    }
    return table.ddl().isEmpty()
        ? "No drift: the mirror fits the source's table."
        : "At the table's next change, the sink will run:\n"
            + table.ddl().stream().map("  %s;"::formatted).collect(joining("\n"));
  }

  /** Its connectors as the console reaches them, given the secrets that the user has typed. */
  ConnectorPair pair(MirroredTable mirror, Map<String, String> secrets) {
    if (mirror.sink() == null) {
      throw new UserException("No sink reads this table, so it has no mirror.");
    }
    ConnectorConfig source = source(mirror).config();
    return new ConnectorPair(
        source.isExtracted()
            ? ExtractLogin.forConsole(source, secrets)
            : connections.resolve(source),
        connections.resolve(mirror.sink().config()));
  }

  static MirroredTable mirror(ClusterWatcher.View view, String id) {
    return view.mirror(id)
        .orElseThrow(() -> new NotFoundResponse("The cluster has no such mirror."));
  }

  static DeployedConnector source(MirroredTable mirror) {
    return Optional.ofNullable(mirror.source())
        .orElseThrow(
            () ->
                new UserException(
                    "The topic %s is not from one of Rowtide's sources on this cluster. Do that at its producer."
                        .formatted(mirror.topic())));
  }

  /** The shards of a mirror may all have one table's name. */
  static void requireName(MirroredTable mirror, String name) {
    String typed = name.strip();
    Optional<String> shard = MirrorShard.valueOf(mirror);
    if (shard.isPresent() && !typed.equals(shard.get().strip())) {
      throw new UserException("Type the shard's name, %s, to go on.".formatted(shard.get()));
    } else if (shard.isEmpty()
        && !typed.equals(mirror.table().name().strip())
        && !typed.equals(mirror.table().toString().strip())) {
      throw new UserException("Type the table's name, %s, to go on.".formatted(mirror.table()));
    }
  }

  static UserException changed() {
    return new UserException(
        "The cluster has changed since this page was drawn. Close this, and look again.");
  }
}
