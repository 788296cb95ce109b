package io.rowtide.console.mirror;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.watch.ClusterWatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What an editor can do to one mirror. Each returns what to tell them. */
record MirrorActions(
    ConnectCluster cluster, ConnectionRegistry connections, ClusterWatcher watcher) {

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

  String checkDrift(MirroredTable mirror) {
    List<PairPreview.Table> found =
        PairPreview.tables(pair(mirror), mirror.table()::equals, new ConsoleWording());
    if (found.isEmpty()) {
      throw new UserException(
          "The source has no table %s that its connection can read.".formatted(mirror.table()));
    }
    PairPreview.Table table = found.get(0);
    if (table.problem() != null) {
      return table.problem();
    }
    return table.ddl().isEmpty()
        ? "No drift: the mirror fits the source's table."
        : "At the table's next change, the sink will run:\n"
            + table.ddl().stream().map("  %s;"::formatted).collect(joining("\n"));
  }

  /** The mirror's table stays. With the source's last table, the connectors that only it had go. */
  String delete(MirroredTable mirror, boolean toldItIsLast) {
    ConnectorConfig source = source(mirror);
    List<MirroredTable> others = watcher.view().besides(mirror);
    DeployedConnector sink = mirror.sink();
    if (watcher.view().outage() != null
        || ActionImpact.of(mirror, others).isLast() != toldItIsLast
        || !source.equals(Objects.requireNonNull(mirror.source()).config())) {
      throw changed();
    } else if (!toldItIsLast) {
      return removeTable(mirror, source, others);
    }
    List<String> notes = leaveSharedMirrors(source, mirror, others);
    List<String> removed = new ArrayList<>(cluster.remove(source, connections));
    if (sink != null
        && sink.name().equals(source.get(ConnectorConfig.PREFIX) + ConnectorPair.SINK_ENDING)
        && others.stream().noneMatch(other -> sink.name().equals(other.sinkName()))) {
      cluster.remove(sink.config(), connections);
      removed.add(sink.name());
    }
    removed.add(source.name());
    return "Removed %s. The mirror keeps its rows. %s"
        .formatted(String.join(", ", removed), String.join(" ", notes))
        .strip();
  }

  /**
   * The sink of a shared mirror outlives a source. It would go on showing that source's shard,
   * which no action could then reach. Returns what to tell the user.
   */
  private List<String> leaveSharedMirrors(
      ConnectorConfig source, MirroredTable mirror, List<MirroredTable> others) {
    List<String> sinks =
        Stream.concat(Stream.of(mirror), others.stream())
            .filter(each -> each.topic().equals(mirror.topic()))
            .filter(each -> MirrorShard.valueOf(each).isPresent())
            .map(MirroredTable::sinkName)
            .toList();
    List<String> notes = new ArrayList<>();
    for (DeployedConnector sink : cluster.connectors(sinks::contains)) {
      // Nothing may change if the source cannot then be cleaned up.
      ConnectorConfig reached = source.isPolled() ? source : connections.resolve(source);
      // An event that is still in the topic would make the shard the sink's again.
      ConnectorConfig left = TableRemoval.unsubscribed(sink.config(), mirror.topic());
      if (!(left.get("topics") + left.get("topics.regex")).isEmpty()) {
        cluster.put(left);
        notes.add("%s no longer reads %s.".formatted(sink.name(), mirror.topic()));
      }
      ConnectorConfig choosingNone = reached.with(ConnectorConfig.EXCLUDE, "*.*");
      LedgerAccess.stopWatchingUnchosen(new ConnectorPair(choosingNone, left), connections)
          .ifPresent(notes::add);
    }
    return notes;
  }

  private static UserException changed() {
    return new UserException(
        "The cluster has changed since this page was drawn. Close this, and look again.");
  }

  /** Its sink would otherwise go on holding it for the events that are in its topic. */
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
    if (sink != null
        && mirror.isHeld()
        && mirror.ledger() != null
        && mirror.ledger().fault().isPresent()) {
      cluster.put(TableRemoval.unsubscribed(sink.config(), mirror.topic()));
    }
    Optional<String> note =
        sink == null
            ? Optional.empty()
            : LedgerAccess.stopWatchingUnchosen(
                new ConnectorPair(left, sink.config()), connections);
    return "%s is no longer mirrored. Its mirror keeps its rows.%s"
        .formatted(MirrorShard.nameOf(mirror), note.map(" "::concat).orElse(""));
  }

  /** As it is now: someone may have changed it since the last reading. */
  private ConnectorConfig source(MirroredTable mirror) {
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
