package io.rowtide.console.change;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.console.watch.ClusterWatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Connect replaces a config whole, so of two changes that were made from one reading, the second
 * would undo the first. Here each has the cluster to itself, and a reading of its own.
 */
public final class ClusterChanges {
  /** A worker that is not the leader learns of a change a moment later. */
  private static final Duration SPREAD_LIMIT = Duration.ofSeconds(10);

  private final ConnectCluster cluster;
  private final ClusterWatcher watcher;

  public ClusterChanges(ConnectCluster cluster, ClusterWatcher watcher) {
    this.cluster = cluster;
    this.watcher = watcher;
  }

  public ConnectCluster cluster() {
    return cluster;
  }

  /** A reading that began after this call. */
  public ClusterWatcher.View freshView() {
    ClusterWatcher.View view = watcher.readNow();
    if (view.outage() != null) {
      throw new UserException(view.outage() + " Nothing was changed.");
    }
    return view;
  }

  /**
   * Makes a change from a fresh reading, and returns what the change has to tell the user. The
   * pages have its result by then.
   */
  public synchronized String alone(Function<ClusterWatcher.View, String> change) {
    String outcome = change.apply(freshView());
    watcher.readNow();
    return outcome;
  }

  /** For a change that reads the connectors itself. */
  public synchronized void alone(Runnable change) {
    change.run();
  }

  /** Whether the workers would take a connector's changed config. */
  public boolean accepts(DeployedConnector connector, ConnectorConfig changed) {
    return cluster.problems(List.of(prepared(connector, changed))).isEmpty();
  }

  public void put(DeployedConnector connector, ConnectorConfig changed) {
    put(Map.of(connector, changed));
  }

  /** Changes connectors in the map's order. If the workers would refuse one, it changes none. */
  public void put(Map<DeployedConnector, ConnectorConfig> changed) {
    List<ConnectorConfig> old = new ArrayList<>();
    List<ConnectorConfig> next = new ArrayList<>();
    changed.forEach(
        (connector, config) -> {
          if (!config.equals(connector.config())) {
            old.add(connector.config());
            next.add(prepared(connector, config));
          }
        });
    UserException.throwIfAny(cluster.problems(next).stream().map(SettingLabels::reword).toList());
    next.forEach(cluster::put);
    old.removeAll(next);
    Waiter.until(
        SPREAD_LIMIT,
        () ->
            cluster.connectors().stream().map(DeployedConnector::config).noneMatch(old::contains));
  }

  private ConnectorConfig prepared(DeployedConnector connector, ConnectorConfig changed) {
    return cluster.withoutLapsedRequests(cluster.keepingHeldTables(connector, changed));
  }
}
