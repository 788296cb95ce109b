package io.rowtide.console.mirror;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.MirrorSnapshot;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.ConsoleConnection;
import io.rowtide.console.watch.ClusterWatcher;
import io.rowtide.console.watch.MirrorHistory;
import io.rowtide.sink.ledger.ChangeCounts;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A mirror in the list. It holds nothing of a config but where its databases are.
 *
 * @param shard null if the table has its mirror to itself
 * @param currentAsOfMs zero if it is not known
 * @param totals null if they have never been known
 * @param totalsAsOfMs when they were last read, if they cannot be now; else zero
 * @param last the last run's counts, if the console has seen one
 */
record MirrorListItem(
    String id,
    String table,
    String source,
    String destination,
    String mirror,
    @Nullable MirrorShard shard,
    String strategy,
    String state,
    boolean trouble,
    boolean warned,
    long currentAsOfMs,
    @Nullable ChangeCounts totals,
    long totalsAsOfMs,
    @Nullable ChangeCounts last,
    @Nullable MirrorSnapshot snapshot,
    @Nullable String snapshotWords) {

  /** {@code place} names a connector's database. */
  static MirrorListItem of(
      ClusterWatcher.WatchedMirror watched,
      Function<ConnectorConfig, String> place,
      Function<MirroredTable, Optional<MirrorShard>> shard) {
    MirroredTable mirror = watched.mirror();
    Optional<MirrorSnapshot> snapshot = MirrorSnapshot.of(mirror);
    boolean isRead = mirror.ledgerFailure() == null;
    Optional<MirrorHistory.LedgerReading> known = watched.history().lastReading();
    return new MirrorListItem(
        watched.id(),
        mirror.table().toString(),
        mirror.source() == null ? mirror.topic() : place.apply(mirror.source().config()),
        mirror.sink() == null ? "" : place.apply(mirror.sink().config()),
        isRead ? mirror.mirrorName() : known.map(MirrorHistory.LedgerReading::mirror).orElse(""),
        shard.apply(mirror).orElse(null),
        mirror.strategy(),
        mirror.state().word(),
        mirror.state().isTrouble(),
        mirror.warning().isPresent(),
        mirror.currentAsOf().map(Instant::toEpochMilli).orElse(0L),
        known.map(MirrorHistory.LedgerReading::totals).orElse(null),
        isRead ? 0 : known.map(MirrorHistory.LedgerReading::timeMs).orElse(0L),
        watched.history().lastRun().map(MirrorHistory.Run::counts).orElse(null),
        snapshot.orElse(null),
        snapshot.map(each -> each.words()).orElse(null));
  }

  /** Names each database as its connection is named, and asks once for each connector. */
  static Function<ConnectorConfig, String> places(ConnectionRegistry connections) {
    Map<String, String> known = new HashMap<>();
    return config ->
        known.computeIfAbsent(
            config.name(),
            unused -> connections.of(config).map(ConsoleConnection::name).orElseGet(config::place));
  }
}
