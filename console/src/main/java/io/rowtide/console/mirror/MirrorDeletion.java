package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.change.ClusterChanges;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;

/**
 * Stops mirroring a table, whose mirror stays. Its sinks always stop reading its topic: an event
 * that is still in there could otherwise hold or fail a sink, for a table that no page lists.
 */
record MirrorDeletion(ClusterChanges changes, ConnectionRegistry connections) {
  /** A sink's task may write to the ledger once more before it stops. */
  private static final int RELEASE_TRIES = 3;

  /** Returns what to tell the user. With the source's last table, that connector goes too. */
  String delete(ClusterWatcher.View view, String id, boolean toldItIsLast) {
    MirroredTable mirror = MirrorActions.mirror(view, id);
    List<MirroredTable> others = view.besides(mirror);
    boolean isLast = ActionImpact.of(mirror, others).isLast();
    if (isLast && !toldItIsLast) {
      throw new UserException(
          "Another table has just been deleted, so this is now its connector's last, and the connector would go with it. Close this, and press Delete again.");
    } else if (isLast != toldItIsLast) {
      throw MirrorActions.changed();
    }
    DeployedConnector source = mirror.source();
    if (source != null && isLast) {
      return removeSource(view, source);
    }
    List<String> notes = new ArrayList<>();
    if (source == null) {
      leave(Objects.requireNonNull(mirror.sink()), Set.of(mirror.topic()), notes);
      release(mirror.sink(), List.of(mirror.table()), mirror.topic()::equals, notes);
    } else {
      removeTable(source, mirror, others);
      for (MirroredTable each : mirrors(view, other -> other.topic().equals(mirror.topic()))) {
        DeployedConnector sink = each.sink();
        if (sink != null) {
          leaveIfPossible(sink, Set.of(mirror.topic()), notes);
          release(sink, List.of(mirror.table()), mirror.topic()::equals, notes);
        }
      }
    }
    return "%s is no longer mirrored. Its mirror keeps its rows. %s"
        .formatted(MirrorShard.nameOf(mirror), String.join(" ", notes))
        .strip();
  }

  /** Has the sinks that stopped reading a table's topic, when it was deleted, read it again. */
  String readAgain(ClusterWatcher.View view, String id) {
    MirroredTable mirror = MirrorActions.mirror(view, id);
    List<DeployedConnector> sinks = formerSinks(view, mirror);
    if (sinks.isEmpty()) {
      throw MirrorActions.changed();
    }
    sinks.forEach(
        sink -> changes.put(sink, TableRemoval.resubscribed(sink.config(), mirror.topic())));
    return "%s is read again.".formatted(mirror.table());
  }

  /** For a table that was deleted here, and has been given to its source again elsewhere. */
  static List<DeployedConnector> formerSinks(ClusterWatcher.View view, MirroredTable mirror) {
    return view.connectors().stream()
        .filter(each -> mirror.sink() == null && each.isSink())
        .filter(sink -> TableRemoval.isUnsubscribed(sink.config(), mirror.topic()))
        .toList();
  }

  private void removeTable(
      DeployedConnector source, MirroredTable mirror, List<MirroredTable> others) {
    if (others.stream()
        .map(MirroredTable::topic)
        .anyMatch(
            topic -> !topic.equals(mirror.topic()) && topic.equalsIgnoreCase(mirror.topic()))) {
      throw new UserException(
          "Another table's name differs only in letter case, and would go too. Exclude this one in the config of %s, with its name in double quotes."
              .formatted(source.name()));
    }
    ConnectorConfig left = TableRemoval.without(source.config(), mirror.table());
    changes.put(
        source, changes.accepts(source, left) ? left : TableRemoval.expectingHiddenColumns(left));
  }

  /** The source goes first, so that nothing has changed if it cannot be cleaned up. */
  private String removeSource(ClusterWatcher.View view, DeployedConnector source) {
    ConnectCluster cluster = changes.cluster();
    List<String> removed = new ArrayList<>(cluster.remove(source.config(), connections));
    removed.add(source.name());
    Predicate<String> isOwn = topic -> isOf(source, topic, view);
    List<String> notes = new ArrayList<>();
    for (DeployedConnector sink :
        view.connectors().stream().filter(DeployedConnector::isSink).toList()) {
      List<MirroredTable> mirrors = mirrors(view, each -> each.sinkName().equals(sink.name()));
      // The sink may still read the topics of tables that left the source in some other way.
      Set<String> topics = new TreeSet<>(cluster.client().topics(sink.name()));
      mirrors.forEach(each -> topics.add(each.topic()));
      topics.removeIf(isOwn.negate());
      if (topics.isEmpty()) {
        continue;
      }
      String pairsSink = source.config().get(ConnectorConfig.PREFIX) + ConnectorPair.SINK_ENDING;
      if (sink.name().equals(pairsSink)
          && mirrors.stream().map(MirroredTable::topic).allMatch(isOwn)) {
        cluster.forget(sink.config());
        removed.add(sink.name());
      } else {
        leaveIfPossible(sink, topics, notes);
      }
      release(sink, mirrors.stream().map(MirroredTable::table).toList(), isOwn, notes);
    }
    return "Removed %s. The mirror keeps its rows. %s"
        .formatted(String.join(", ", removed), String.join(" ", notes))
        .strip();
  }

  /** One source's prefix can begin with another's. */
  private static boolean isOf(DeployedConnector source, String topic, ClusterWatcher.View view) {
    String own = source.config().get(ConnectorConfig.PREFIX) + ".";
    return topic.startsWith(own)
        && mirrors(view, each -> each.topic().equals(topic)).stream()
            .allMatch(each -> each.sourceName().equals(source.name()))
        && view.connectors().stream()
            .map(each -> each.config().get(ConnectorConfig.PREFIX) + ".")
            .noneMatch(prefix -> prefix.length() > own.length() && topic.startsWith(prefix));
  }

  /** The workers refuse a sink's config while its target is down, and the source has changed. */
  private void leaveIfPossible(DeployedConnector sink, Set<String> topics, List<String> notes) {
    try {
      leave(sink, topics, notes);
    } catch (UserException | ConnectRestException refused) {
      notes.add(
          "But %s still reads its topic, so if the table is listed again, delete it again. %s"
              .formatted(sink.name(), refused.getMessage()));
    }
  }

  private void leave(DeployedConnector sink, Set<String> topics, List<String> notes) {
    ConnectorConfig left = sink.config();
    for (String topic : topics) {
      left =
          TableRemoval.isUnsubscribed(left, topic) ? left : TableRemoval.unsubscribed(left, topic);
    }
    if ((left.get("topics") + left.get("topics.regex")).isEmpty()) {
      changes.cluster().forget(sink.config());
      notes.add("Removed %s, which had no other topic.".formatted(sink.name()));
    } else {
      changes.put(sink, left);
    }
  }

  /** Releases ledger entries, so that their mirrors may be dropped, or taken by other tables. */
  private void release(
      DeployedConnector sink, List<TableId> tables, Predicate<String> topics, List<String> notes) {
    for (int tries = 1; connections.of(sink.config()).isPresent(); tries++) {
      try (SinkInspector target =
          new SinkInspector(connections.resolve(sink.config()).settings())) {
        target.ledger(tables).stream()
            .filter(entry -> topics.test(entry.topic()))
            .forEach(target::stopWatching);
        return;
      } catch (KafkaException failure) {
        if (tries == RELEASE_TRIES) {
          notes.add("The target's ledger still has its entry. " + failure.getMessage());
          return;
        }
      }
    }
  }

  private static List<MirroredTable> mirrors(
      ClusterWatcher.View view, Predicate<MirroredTable> chosen) {
    return view.mirrors().values().stream()
        .map(ClusterWatcher.WatchedMirror::mirror)
        .filter(chosen)
        .toList();
  }
}
