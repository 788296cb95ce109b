package io.rowtide.tests.crash;

import io.rowtide.cluster.Waiter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Judges the copies by the sources, once faults and writes have stopped. */
final class Oracle {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Stage stage;
  private final Map<Capture, Long> lastSnapshotRows = new ConcurrentHashMap<>();
  private final Set<Capture> losing = ConcurrentHashMap.newKeySet();

  /** For each history, the last version that a lossy failover of its source may have caused. */
  private final Map<String, Long> lostUpTo = new ConcurrentHashMap<>();

  /** The lineage that each capture had before its source failed over in this round. */
  private final Map<Capture, Long> lineages = new ConcurrentHashMap<>();

  Oracle(Stage stage) {
    this.stage = stage;
  }

  /** For a fault after which this capture may rightly read its steady table again. */
  void allowSnapshot(Capture capture) {
    lastSnapshotRows.remove(capture);
  }

  /** For a fault that takes rows back, and whose snapshot stands in for some changes. */
  void allowLostVersions(Capture capture) {
    losing.add(capture);
  }

  /** A task that starts before an offset of the new timeline is stored must begin afresh. */
  void allowLostVersionsIfAfresh(Capture capture) {
    lineages.putIfAbsent(capture, capture.storedLineage());
  }

  void check() {
    Instant now = Instant.now();
    Threads.forEach(stage.captures, capture -> writeLast(capture, now));
    lineages.keySet().stream()
        .filter(capture -> capture.storedLineage() != lineages.get(capture))
        .forEach(losing::add);
    lineages.clear();
    Threads.forEach(stage.sinks, sink -> sink.captures.forEach(capture -> check(sink, capture)));
    losing.clear();
    stage.cluster.statuses.requireNoFailure();
  }

  /** A copy that has this write has also had every replay and snapshot before it. */
  private void writeLast(Capture capture, Instant since) {
    stage.cluster.await(
        "the snapshots of " + capture + " to end", () -> capture.isSettledSince(since));
    for (String table : capture.tables()) {
      capture.database.execute(
          "INSERT INTO %1$s (id, n, stamp, touched) VALUES (-%2$d, 0, %2$d, CURRENT_TIMESTAMP(6))"
              .formatted(table, capture.stamp()));
    }
  }

  private void check(Sink sink, Capture capture) {
    for (String table : capture.tables()) {
      awaitEqual(sink, capture, table);
      if (!Collections.disjoint(
          sink.columns(capture, table), List.of(Capture.SECRET, Capture.EXPOSED))) {
        throw new AssertionError("%s has the excluded column of %s.".formatted(sink, table));
      }
      if (sink.kind == Sink.Kind.HISTORY && losing.contains(capture)) {
        lostUpTo.put(table, sink.database.number("SELECT max(_seq) FROM " + table));
      }
      if (sink.kind == Sink.Kind.HISTORY) {
        HistoryRules.check(sink, capture, table, lostUpTo.getOrDefault(table, 0L));
      }
    }
    if (sink.kind == Sink.Kind.MIRROR && capture.method != Capture.Method.QUERY) {
      requireNoNewSnapshot(sink, capture);
    }
  }

  private void awaitEqual(Sink sink, Capture capture, String table) {
    AtomicReference<Optional<String>> found = new AtomicReference<>();
    Callable<Boolean> isEqual =
        () -> {
          stage.cluster.statuses.requireNoFailure();
          found.set(sink.differences(capture, table));
          return found.get().isEmpty();
        };
    if (!Waiter.until(Patience.LIMIT, INTERVAL, isEqual)) {
      throw new AssertionError(
          "%s differs from its source. %s%nIts columns: %s%nIts ledger row: %s%nThe source's offset: %s"
              .formatted(
                  sink,
                  found.get().orElseThrow(),
                  sink.columns(capture, table),
                  sink.ledgerRow(capture, table),
                  capture.storedState(table)));
    }
  }

  private void requireNoNewSnapshot(Sink sink, Capture capture) {
    long newest =
        sink.database.number(
            "SELECT coalesce(max(_seq), 0) FROM %s WHERE _op = 'S'".formatted(capture.steady));
    Long before = lastSnapshotRows.put(capture, newest);
    if (before != null && newest > before) {
      throw new AssertionError(capture.steady + " was snapshotted again, which could hide a loss.");
    }
  }
}
