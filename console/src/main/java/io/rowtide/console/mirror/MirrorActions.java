package io.rowtide.console.mirror;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.preview.PairPreview;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.core.change.TableId;
import io.rowtide.smt.event.FatalTransformError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an editor can do to one mirror. Each returns what to tell them. */
public final class MirrorActions implements AutoCloseable {
  /**
   * What else an action on a mirror touches.
   *
   * @param paused the tables that pause and resume with it
   * @param deleted the other sinks that lose the table with it
   * @param isLast whether deleting it removes its source connector
   */
  record Reach(List<String> paused, List<String> deleted, boolean isLast) {}

  /** One that is under way has neither a finding nor a problem. */
  record Verification(
      long beganMs, @Nullable VerificationResult finding, @Nullable String problem) {}

  private final ConnectCluster cluster;
  private final ConnectionRegistry connections;
  private final ClusterWatcher watcher;
  private final Map<String, Verification> verifications = new ConcurrentHashMap<>();
  private final ExecutorService verifier = Executors.newSingleThreadExecutor();

  public MirrorActions(
      ConnectCluster cluster, ConnectionRegistry connections, ClusterWatcher watcher) {
    this.cluster = cluster;
    this.connections = connections;
    this.watcher = watcher;
  }

  Reach reach(MirroredTable mirror) {
    Set<String> touched =
        mirror
            .connectors()
            .filter(each -> ConnectCluster.pausesWithItsSink(each) || !each.isRunning())
            .map(DeployedConnector::name)
            .collect(Collectors.toSet());
    List<MirroredTable> others = others(mirror);
    // Before its first offset, a wildcard may have tables that nothing has shown yet.
    boolean knowsAll =
        mirror.source() != null
            && (mirror.offset() != null
                || !mirror.source().config().get(ConnectorConfig.TABLES).matches("(?s).*[*?$].*"));
    return new Reach(
        others.stream()
            .filter(other -> other.connectors().anyMatch(each -> touched.contains(each.name())))
            .map(other -> other.table().toString())
            .distinct()
            .toList(),
        others.stream()
            .filter(other -> other.topic().equals(mirror.topic()))
            .map(other -> nameOf(other.sink()))
            .toList(),
        knowsAll
            && others.stream()
                .noneMatch(
                    other ->
                        nameOf(other.source()).equals(nameOf(mirror.source()))
                            && !other.topic().equals(mirror.topic())));
  }

  String sync(MirroredTable mirror) {
    ConnectorConfig source = source(mirror);
    if (!source.isPolled()) {
      throw new UserException(
          "This table's changes flow as they come, so there is no run to ask for.");
    }
    cluster.put(
        ConnectCluster.requesting(source, ConnectorConfig.RUN_REQUEST, List.of(mirror.table())));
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
    mirror
        .connectors()
        .forEach(
            connector -> cluster.resume(connector, mirror.state() == MirroredTable.State.BLOCKED));
    return "Resumed.";
  }

  /** A sink that has stopped at a gap goes on once the snapshot is in its topic. */
  String resnapshot(MirroredTable mirror) {
    cluster.put(
        ConnectCluster.requesting(
            source(mirror), ConnectorConfig.SNAPSHOT_VERSION, List.of(mirror.table())));
    if (mirror.sink() != null && mirror.state().isTrouble()) {
      cluster.retry(mirror.sink(), mirror.state() == MirroredTable.State.BLOCKED);
    }
    return "Asked for a snapshot."
        + (mirror.connectors().anyMatch(DeployedConnector::isHalted)
            ? " It waits until you resume."
            : "");
  }

  String release(MirroredTable mirror) {
    if (mirror.state() != MirroredTable.State.ORPHANED
        || mirror.sink() == null
        || mirror.ledger() == null) {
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

  String verify(String id, MirroredTable mirror) {
    ConnectorPair pair = pair(mirror);
    Verification last = verifications.get(id);
    if (last == null || last.finding() != null || last.problem() != null) {
      long beganMs = System.currentTimeMillis();
      verifications.put(id, new Verification(beganMs, null, null));
      verifier.execute(() -> verifications.put(id, verified(id, pair, mirror.table(), beganMs)));
    }
    return "Asked for a verification, which shows below.";
  }

  @Nullable Verification verification(String id) {
    return verifications.get(id);
  }

  /** The mirror's table stays. With the source's last table, the connectors that only it had go. */
  String delete(MirroredTable mirror, boolean toldItIsLast) {
    ConnectorConfig source = source(mirror);
    DeployedConnector sink = mirror.sink();
    if (watcher.view().outage() != null
        || reach(mirror).isLast() != toldItIsLast
        || !source.equals(Objects.requireNonNull(mirror.source()).config())) {
      throw new UserException(
          "The cluster has changed since this page was drawn. Close this, and look again.");
    } else if (!toldItIsLast) {
      return leave(mirror, source);
    }
    List<String> removed = new ArrayList<>(cluster.remove(source, connections));
    if (sink != null
        && sink.name().equals(source.get(ConnectorConfig.PREFIX) + ConnectorPair.SINK_ENDING)
        && others(mirror).stream().noneMatch(other -> sink.name().equals(nameOf(other.sink())))) {
      cluster.remove(sink.config(), connections);
      removed.add(sink.name());
    }
    removed.add(source.name());
    return "Removed %s. The mirror keeps its rows.".formatted(String.join(", ", removed));
  }

  /** The events that block it would otherwise go on stopping its sink's other tables. */
  private String leave(MirroredTable mirror, ConnectorConfig source) {
    if (others(mirror).stream()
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
        && (mirror.state() == MirroredTable.State.BLOCKED
            || mirror.state() == MirroredTable.State.GAP)) {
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

  private Verification verified(String id, ConnectorPair pair, TableId table, long beganMs) {
    try {
      VerificationResult finding =
          MirrorVerifier.verify(pair, table::equals, MirrorVerifier.USUAL_WAIT).stream()
              .findAny()
              .orElseThrow(() -> new UserException("The source has no table %s.".formatted(table)));
      ClusterWatcher.Watched now = watcher.view().mirrors().get(id);
      return new Verification(
          beganMs,
          now == null ? finding : finding.seenWith(now.mirror(), Instant.ofEpochMilli(beganMs)),
          null);
    } catch (RuntimeException | FatalTransformError failure) {
      return new Verification(beganMs, null, UserException.wordsFor(failure));
    }
  }

  private List<MirroredTable> others(MirroredTable mirror) {
    return watcher.view().mirrors().values().stream()
        .map(ClusterWatcher.Watched::mirror)
        .filter(other -> other.state() != MirroredTable.State.ORPHANED)
        .filter(
            other ->
                !(other.topic().equals(mirror.topic())
                    && nameOf(other.sink()).equals(nameOf(mirror.sink()))))
        .toList();
  }

  private static String nameOf(@Nullable DeployedConnector connector) {
    return connector == null ? "" : connector.name();
  }

  /** As it is now: someone may have changed it since the last reading. */
  private ConnectorConfig source(MirroredTable mirror) {
    return cluster.connectors(nameOf(mirror.source())::equals).stream()
        .map(DeployedConnector::config)
        .findAny()
        .orElseThrow(
            () ->
                new UserException(
                    "The topic %s is not from one of Rowtide's sources on this cluster. Do that at its producer."
                        .formatted(mirror.topic())));
  }

  private ConnectorPair pair(MirroredTable mirror) {
    if (mirror.sink() == null) {
      throw new UserException("No sink reads this table, so it has no mirror.");
    }
    return new ConnectorPair(source(mirror), mirror.sink().config()).map(connections::resolve);
  }

  @Override
  public void close() {
    verifier.shutdownNow();
  }
}
