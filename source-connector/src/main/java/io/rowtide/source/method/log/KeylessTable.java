package io.rowtide.source.method.log;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.capture.table.Freshness;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * When a table with no key is due to be read again, and up to when it is current meanwhile. Times
 * are the database's, in microseconds.
 */
final class KeylessTable {
  /** What tells the source that the table has been written. */
  enum WriteSignal {
    STREAM,
    /** The stream, but for some writes, such as a truncate that fires no trigger. */
    PARTIAL_STREAM,
    /** A counter, which is late and can lose a write. */
    COUNTER,
    NONE
  }

  /** A busy PostgreSQL session can keep its counts to itself for this long. */
  private static final long COUNTER_DELAY_MICROS = 60_000_000;

  /** Reads that nothing has called for take one part in this many of the time. */
  private static final int ROUTINE_SHARE = 1000;

  private static final long DAY_MICROS = Duration.ofDays(1).toNanos() / 1000;

  /** The queries around a read cost about this much, however small the table. */
  private static final long LEAST_READ_MICROS = 1000;

  private final CapturedTable captured;
  private final Settings settings;
  private final long heartbeatMicros;
  private WriteSignal signal = WriteSignal.STREAM;
  private String counter;
  private long notBefore;
  private boolean requested;

  /** When this task last finished with the table, or zero. */
  private long restedSince;

  /** The time spent on reading its rows: since then, and for the round before that. */
  private long spentMicros;

  private long costMicros = LEAST_READ_MICROS;

  KeylessTable(CapturedTable captured, Settings settings) {
    this.captured = captured;
    this.settings = settings;
    heartbeatMicros = settings.get(SourceSettings.HEARTBEAT).toMillis() * 1000;
    counter = captured.rows().writeCounter();
  }

  CapturedTable captured() {
    return captured;
  }

  /** As of the last check of the catalog. */
  String counter() {
    return counter;
  }

  /** Takes each check of the catalog. The counter is empty if the table has none. */
  void follow(WriteSignal latestSignal, String latestCounter, long now) {
    signal = latestSignal;
    Freshness freshness = captured.freshness();
    if (!latestCounter.equals(counter)) {
      counter = latestCounter;
      noteWrite();
    } else if (signal == WriteSignal.NONE) {
      captured.rows().written();
    }
    if (freshness.takeRequest(settings.get(SourceSettings.RUN_REQUEST, captured.id()))
        && signal != WriteSignal.STREAM) {
      requested = true;
      freshness.doubt();
    }
    trust(restedSince == 0 ? 0 : now - COUNTER_DELAY_MICROS);
  }

  /** Takes a time up to which the counter shows every write. */
  private void trust(long countedTo) {
    Freshness freshness = captured.freshness();
    freshness.trustFor(
        switch (signal) {
          case STREAM -> OptionalLong.empty();
          case PARTIAL_STREAM -> OptionalLong.of(compareMicros(costMicros));
          case COUNTER -> OptionalLong.of(Math.max(0, countedTo - freshness.readAt(0)));
          case NONE -> OptionalLong.of(0);
        });
  }

  void noteWrite() {
    captured.rows().written();
    captured.freshness().doubt();
  }

  /** Whether it has been written, or may have been at any time. */
  boolean isInDoubt() {
    return captured.freshness().isDoubted() || signal == WriteSignal.NONE;
  }

  /**
   * Whether to read it again. Tables share the time that such reads may take in equal parts, so a
   * large one does not slow a small one.
   *
   * @param inDoubt how many tables are in doubt
   * @param all how many have no key
   */
  boolean isDue(long now, int inDoubt, int all) {
    long rested = now - restedSince;
    if (requested) {
      return true;
    } else if (rested < heartbeatMicros) {
      return false;
    } else if (isInDoubt()) {
      return rested >= SourceSettings.SCAN_SHARE * costMicros * inDoubt;
    } else if (signal == WriteSignal.COUNTER && compareInterval().isZero()) {
      return rested >= Math.min(DAY_MICROS, ROUTINE_SHARE * costMicros * all);
    }
    return signal != WriteSignal.STREAM
        && now - captured.freshness().readAt(0) >= compareMicros(costMicros * all);
  }

  /** Keeps any read from beginning for so many heartbeats. */
  void postpone(long now, int heartbeats) {
    notBefore = now + heartbeats * heartbeatMicros;
  }

  boolean mayBeRead(long now) {
    return now >= notBefore;
  }

  /** Notes that a read has begun, which sees every write that has been noted. */
  void readBegins(boolean sends) {
    requested = false;
    Freshness freshness = captured.freshness();
    if (sends || freshness.isDoubted()) {
      freshness.scanBegins(!sends);
    }
  }

  void spend(long micros) {
    spentMicros += micros;
  }

  /** Notes that Kafka has the rows of a read, which began at this time and this count of writes. */
  void caughtUp(long began, String counterBefore, long now) {
    captured.freshness().compared(began);
    captured.rows().setWriteCounter(counterBefore);
    costMicros = Math.max(LEAST_READ_MICROS, spentMicros);
    spentMicros = 0;
    restedSince = now;
    trust(0);
  }

  private long compareMicros(long scanMicros) {
    return SourceSettings.compareMicros(compareInterval(), scanMicros);
  }

  private Duration compareInterval() {
    return settings.get(SourceSettings.COMPARE_INTERVAL, captured.id());
  }
}
