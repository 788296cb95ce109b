package io.rowtide.cli.console;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.cluster.Leaving;
import io.rowtide.cli.cluster.Ledgers;
import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.console.connection.Connections;
import io.rowtide.cli.console.watch.Watcher;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Outlook;
import io.rowtide.cli.pipeline.Pair;
import io.rowtide.cli.verify.Finding;
import io.rowtide.cli.verify.Verifier;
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
final class Actions implements AutoCloseable {
  /**
   * What else an action on a mirror touches.
   *
   * @param paused the tables that pause and resume with it
   * @param deleted the other sinks that lose the table with it
   * @param isLast whether deleting it removes its source connector
   */
  record Reach(List<String> paused, List<String> deleted, boolean isLast) {}

  /** One that is under way has neither a finding nor a problem. */
  record Verification(long beganMs, @Nullable Finding finding, @Nullable String problem) {}

  private final Cluster cluster;
  private final Connections connections;
  private final Watcher watcher;
  private final Map<String, Verification> verifications = new ConcurrentHashMap<>();
  private final ExecutorService verifier = Executors.newSingleThreadExecutor();

  Actions(Cluster cluster, Connections connections, Watcher watcher) {
    this.cluster = cluster;
    this.connections = connections;
    this.watcher = watcher;
  }

  Reach reach(Mirror mirror) {
    Set<String> touched =
        mirror
            .connectors()
            .filter(each -> Cluster.pausesWithItsSink(each) || !each.isRunning())
            .map(Connector::name)
            .collect(Collectors.toSet());
    List<Mirror> others = others(mirror);
    // Before its first offset, a wildcard may have tables that nothing has shown yet.
    boolean knowsAll =
        mirror.source() != null
            && (mirror.offset() != null
                || !mirror.source().config().get(Config.TABLES).matches("(?s).*[*?$].*"));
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

  String sync(Mirror mirror) {
    Config source = source(mirror);
    if (!source.isPolled()) {
      throw new Refusal("This table's changes flow as they come, so there is no run to ask for.");
    }
    cluster.put(Cluster.requesting(source, Config.RUN_REQUEST, List.of(mirror.table())));
    return "Asked for a run.";
  }

  String pause(Mirror mirror) {
    List<Connector> pausing = mirror.connectors().filter(Cluster::pausesWithItsSink).toList();
    if (pausing.isEmpty()) {
      throw new Refusal("No sink reads this table, so there is nothing to pause.");
    }
    pausing.forEach(cluster::pause);
    return "Paused.";
  }

  String resume(Mirror mirror) {
    mirror
        .connectors()
        .forEach(connector -> cluster.resume(connector, mirror.state() == Mirror.State.BLOCKED));
    return "Resumed.";
  }

  /** A sink that has stopped at a gap goes on once the snapshot is in its topic. */
  String resnapshot(Mirror mirror) {
    cluster.put(
        Cluster.requesting(source(mirror), Config.SNAPSHOT_VERSION, List.of(mirror.table())));
    if (mirror.sink() != null && mirror.state().isTrouble()) {
      cluster.retry(mirror.sink(), mirror.state() == Mirror.State.BLOCKED);
    }
    return "Asked for a snapshot."
        + (mirror.connectors().anyMatch(Connector::isHalted) ? " It waits until you resume." : "");
  }

  String release(Mirror mirror) {
    if (mirror.state() != Mirror.State.ORPHANED
        || mirror.sink() == null
        || mirror.ledger() == null) {
      throw new Refusal(
          "%s is not orphaned. To stop mirroring it, delete it.".formatted(mirror.table()));
    }
    Ledgers.release(connections.resolve(mirror.sink().config()), mirror.ledger());
    return "Released %s. It keeps its rows.".formatted(mirror.ledger().mirror());
  }

  String checkDrift(Mirror mirror) {
    Outlook.Table table =
        Outlook.tables(pair(mirror), mirror.table()::equals).stream()
            .findAny()
            .orElseThrow(
                () ->
                    new Refusal(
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

  String verify(String id, Mirror mirror) {
    Pair pair = pair(mirror);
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
  String delete(Mirror mirror, boolean toldItIsLast) {
    Config source = source(mirror);
    Connector sink = mirror.sink();
    if (watcher.view().outage() != null
        || reach(mirror).isLast() != toldItIsLast
        || !source.equals(Objects.requireNonNull(mirror.source()).config())) {
      throw new Refusal(
          "The cluster has changed since this page was drawn. Close this, and look again.");
    } else if (!toldItIsLast) {
      return leave(mirror, source);
    }
    List<String> removed = new ArrayList<>(cluster.remove(source, connections));
    if (sink != null
        && sink.name().equals(source.get(Config.PREFIX) + Pair.SINK_ENDING)
        && others(mirror).stream().noneMatch(other -> sink.name().equals(nameOf(other.sink())))) {
      cluster.remove(sink.config(), connections);
      removed.add(sink.name());
    }
    removed.add(source.name());
    return "Removed %s. The mirror keeps its rows.".formatted(String.join(", ", removed));
  }

  /** The events that block it would otherwise go on stopping its sink's other tables. */
  private String leave(Mirror mirror, Config source) {
    if (others(mirror).stream()
        .anyMatch(
            other ->
                !other.topic().equals(mirror.topic())
                    && other.topic().equalsIgnoreCase(mirror.topic()))) {
      throw new Refusal(
          "Another table's name differs only in letter case. Add this one to %s of %s yourself, in double quotes."
              .formatted(Config.EXCLUDE, source.name()));
    }
    Config left = Leaving.without(source, mirror.table());
    cluster.put(
        cluster.problems(List.of(left)).isEmpty() ? left : Leaving.expectingHiddenColumns(left));
    Connector sink = mirror.sink();
    if (sink != null
        && (mirror.state() == Mirror.State.BLOCKED || mirror.state() == Mirror.State.GAP)) {
      cluster.put(Leaving.unsubscribed(sink.config(), mirror.topic()));
    }
    Optional<String> note =
        Optional.ofNullable(sink)
            .flatMap(
                reader ->
                    Ledgers.stopWatchingUnchosen(new Pair(left, reader.config()), connections));
    return "%s is no longer mirrored. Its mirror keeps its rows.%s"
        .formatted(mirror.table(), note.map(" "::concat).orElse(""));
  }

  private Verification verified(String id, Pair pair, TableId table, long beganMs) {
    try {
      Finding finding =
          Verifier.verify(pair, table::equals, Verifier.USUAL_WAIT).stream()
              .findAny()
              .orElseThrow(() -> new Refusal("The source has no table %s.".formatted(table)));
      Watcher.Watched now = watcher.view().mirrors().get(id);
      return new Verification(
          beganMs,
          now == null ? finding : finding.seenWith(now.mirror(), Instant.ofEpochMilli(beganMs)),
          null);
    } catch (RuntimeException | FatalTransformError failure) {
      return new Verification(beganMs, null, Refusal.wordsFor(failure));
    }
  }

  private List<Mirror> others(Mirror mirror) {
    return watcher.view().mirrors().values().stream()
        .map(Watcher.Watched::mirror)
        .filter(other -> other.state() != Mirror.State.ORPHANED)
        .filter(
            other ->
                !(other.topic().equals(mirror.topic())
                    && nameOf(other.sink()).equals(nameOf(mirror.sink()))))
        .toList();
  }

  private static String nameOf(@Nullable Connector connector) {
    return connector == null ? "" : connector.name();
  }

  /** As it is now: someone may have changed it since the last reading. */
  private Config source(Mirror mirror) {
    return cluster.connectors(nameOf(mirror.source())::equals).stream()
        .map(Connector::config)
        .findAny()
        .orElseThrow(
            () ->
                new Refusal(
                    "The topic %s is not from one of Rowtide's sources on this cluster. Do that at its producer."
                        .formatted(mirror.topic())));
  }

  private Pair pair(Mirror mirror) {
    if (mirror.sink() == null) {
      throw new Refusal("No sink reads this table, so it has no mirror.");
    }
    return new Pair(source(mirror), mirror.sink().config()).map(connections::resolve);
  }

  @Override
  public void close() {
    verifier.shutdownNow();
  }
}
