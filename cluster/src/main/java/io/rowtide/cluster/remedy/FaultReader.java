package io.rowtide.cluster.remedy;

import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.HeldStatusRefresher;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reads the state of some connectors' tables, also from a DuckDB file that its sink is too busy to
 * let go of. Such a sink is stopped for a moment.
 */
public record FaultReader(
    ConnectCluster cluster, SecretResolver resolver, Predicate<String> connectors) {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration RESUMING = Duration.ofSeconds(30);

  public MirroredTables read() {
    return withLedgers(sink -> false, reading -> reading);
  }

  /** Has Connect stop showing faults that are gone, and returns what it refused. */
  public List<String> refreshStatus() {
    HeldStatusRefresher refresher = new HeldStatusRefresher(cluster);
    refresher.clear(cluster.read(cluster.connectors(connectors), resolver));
    return refresher.refusals();
  }

  /**
   * Does some work on a reading. A sink that had to be stopped for it stays so until that ends.
   *
   * @param isWritten the sinks whose targets the work writes to. A file that was free for the
   *     reading may not be so again.
   */
  <T> T withLedgers(Predicate<DeployedConnector> isWritten, Function<MirroredTables, T> work) {
    List<DeployedConnector> listed = cluster.connectors(connectors);
    List<MirroredTables> latest = new ArrayList<>();
    Waiter.until(
        PATIENCE,
        () -> {
          latest.add(0, cluster.read(listed, resolver));
          return latest.get(0).all().stream().noneMatch(MirroredTable::isLedgerBusy);
        });
    List<String> busy =
        latest.get(0).all().stream()
            .filter(
                mirror ->
                    mirror.isLedgerBusy()
                        || (mirror.sink() != null
                            && mirror.sink().config().file().isPresent()
                            && isWritten.test(mirror.sink())))
            .map(mirror -> Objects.requireNonNull(mirror.sink()))
            .filter(DeployedConnector::isRunning)
            .map(DeployedConnector::name)
            .distinct()
            .toList();
    if (busy.isEmpty()) {
      return work.apply(latest.get(0));
    }

    try {
      cluster.stop(busy);
      return work.apply(cluster.read(listed, resolver));
    } finally {
      busy.forEach(cluster.client()::resume);
      // The next reading would not stop a sink that still shows as stopped.
      Waiter.until(
          RESUMING,
          () ->
              cluster.connectors(busy::contains).stream()
                  .allMatch(sink -> sink.isRunning() || sink.failure().isPresent()));
    }
  }
}
