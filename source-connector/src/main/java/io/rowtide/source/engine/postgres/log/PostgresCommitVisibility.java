package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.engine.postgres.PostgresTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows which transactions a read must see. A commit is in the log before queries see it, for as
 * long as it waits for a synchronous standby.
 */
final class PostgresCommitVisibility {
  private static final int MOST_TRACKED = 50_000;
  private static final int ATTEMPTS = 100;
  private static final long PAUSE_MS = 2;

  /** A transaction keeps its locks until it is visible; one with no xid has written nothing. */
  private static final String WRITERS =
      """
      WITH locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE granted)
      SELECT t.relation, x.transactionid::text::bigint FROM locks t JOIN locks x USING (virtualtransaction)
      WHERE t.locktype = 'relation' AND t.mode NOT IN ('AccessShareLock', 'RowShareLock', 'ShareUpdateExclusiveLock')
        AND t.database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND x.locktype = 'transactionid' AND x.mode = 'ExclusiveLock'""";

  private final Connection control;
  private final Waits waits;
  private final Set<Integer> streamed = new HashSet<>();

  /** By a table's identity, the transactions that were writing to it when we first saw it. */
  private Map<String, Set<Integer>> earlyWriters = Map.of();

  private Predicate<Integer> seenByCatalog = xid -> false;

  PostgresCommitVisibility(Connection control, Waits waits) {
    this.control = control;
    this.waits = waits;
  }

  /** To be called just before the catalog is read. */
  void beforeCatalog() throws SQLException {
    seenByCatalog = refresh();
  }

  boolean wasSeenByCatalog(int xid) {
    return seenByCatalog.test(xid);
  }

  void streamed(int xid) throws SQLException {
    if (streamed.add(xid) && streamed.size() % MOST_TRACKED == 0) {
      refresh();
    }
  }

  /**
   * Notes who is writing to the tables that are new to us. What they wrote before the table was
   * published is in no stream, and what an earlier task emitted of theirs we cannot know.
   */
  void follow(List<PostgresTable> tables) throws SQLException {
    boolean anyNew = tables.stream().anyMatch(table -> !earlyWriters.containsKey(table.identity()));
    List<Map.Entry<Long, Integer>> locks =
        anyNew
            ? Sql.list(control, WRITERS, row -> Map.entry(row.getLong(1), (int) row.getLong(2)))
            : List.of();
    Map<String, Set<Integer>> writers = new HashMap<>();
    for (PostgresTable table : tables) {
      Set<Integer> known = earlyWriters.get(table.identity());
      writers.put(table.identity(), known != null ? known : writersOf(table, locks));
    }
    earlyWriters = writers;
  }

  private static Set<Integer> writersOf(PostgresTable table, List<Map.Entry<Long, Integer>> locks) {
    Set<Long> oids =
        Stream.concat(Stream.of(table.oid()), table.partitionOids().stream())
            .collect(Collectors.toSet());
    return locks.stream()
        .filter(lock -> oids.contains(lock.getKey()))
        .map(Map.Entry::getValue)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** The identities of the tables whose early writers had all ended when we last looked. */
  Set<String> settled() {
    return earlyWriters.entrySet().stream()
        .filter(table -> table.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Whether a read of the table that starts after this call sees all that it must. */
  boolean allowsReading(PostgresTable table) throws SQLException, InterruptedException {
    Set<Integer> writers = earlyWriters.getOrDefault(table.identity(), Set.of());
    if (!writers.isEmpty()) {
      refresh();
    }
    return writers.isEmpty() && awaitStreamed(ATTEMPTS);
  }

  /** Waits, without reading further, until queries see every transaction streamed so far. */
  boolean awaitStreamed(int attempts) throws SQLException, InterruptedException {
    for (int attempt = 0; attempt < attempts && !streamed.isEmpty(); attempt++) {
      Thread.sleep(attempt == 0 ? 0 : PAUSE_MS);
      refresh();
      if (attempt % ATTEMPTS == ATTEMPTS - 1 && !streamed.isEmpty()) {
        waits.note(
            Wait.forCommits(
                streamed.stream().map(Integer::toUnsignedString).collect(Collectors.toSet())));
      }
    }
    if (streamed.isEmpty()) {
      waits.end(Wait.Subject.COMMITS, null);
    }
    return streamed.isEmpty();
  }

  /**
   * Forgets the transactions that have ended, and returns the test for that. The log has only the
   * low 32 bits of an xid, which compare around a circle.
   */
  private Predicate<Integer> refresh() throws SQLException {
    String[] snapshot = Sql.text(control, "SELECT pg_current_snapshot()::text").split(":", -1);
    int next = (int) Long.parseLong(snapshot[1]);
    Set<Integer> running =
        Arrays.stream(snapshot[2].split(",", -1))
            .filter(xid -> !xid.isEmpty())
            .map(xid -> (int) Long.parseLong(xid))
            .collect(Collectors.toSet());
    Predicate<Integer> ended = xid -> xid - next < 0 && !running.contains(xid);
    streamed.removeIf(ended);
    earlyWriters.values().forEach(writers -> writers.removeIf(ended));
    return ended;
  }
}
