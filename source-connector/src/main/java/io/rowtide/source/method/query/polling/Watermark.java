package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.read.CursorType;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Decides from which cursor value a poll must read. It knows no time zone: it remembers how high
 * the cursor stood at each time, since whatever is written later should be higher. A transaction
 * that stays open keeps the watermark of its beginning, and polls go back there once it has ended.
 */
final class Watermark {
  static final long BOTTOM = Long.MIN_VALUE;

  /** A cursor may be rounded to whole seconds, up or down. */
  private static final long ROUNDING_MICROS = 2_000_000;

  /**
   * Numbers have no rate, so before their first sample this many of them are taken to be unsettled.
   */
  private static final long UNSETTLED_NUMBERS = 10_000;

  private static final long SAMPLE_GAP_MICROS = 1_000_000;

  private final CursorType cursorType;
  private final long lookbackMicros;

  /** The highest cursor, by the time at which it was first seen. */
  private final NavigableMap<Long, Long> highs = new TreeMap<>();

  private final Map<String, Long> floors = new HashMap<>();
  private long settled;
  private long recent;

  Watermark(CursorType cursorType, Duration lookback, long stored) {
    this.cursorType = cursorType;
    lookbackMicros = Math.max(ROUNDING_MICROS, lookback.toMillis() * 1000);
    settled = stored;
    recent = stored;
  }

  /** No writer's clock shows this value yet, so a row at or past it says nothing of the others. */
  long future(long nowMicros) {
    long farthestEast = nowMicros + Duration.ofHours(14).toNanos() / 1000;
    return switch (cursorType) {
      case NUMBER -> Long.MAX_VALUE - 1;
      case DATE -> farthestEast / CursorType.MICROS_PER_DAY + 1;
      case TIMESTAMP -> farthestEast;
      case INSTANT -> nowMicros + ROUNDING_MICROS;
    };
  }

  /** Notes the highest cursor short of the future. It falls if a table is emptied and refilled. */
  void sample(long nowMicros, long high) {
    highs.values().removeIf(earlier -> earlier > high);
    Map.Entry<Long, Long> last = highs.lastEntry();
    if (last == null
        || (last.getValue() < high && nowMicros - last.getKey() >= SAMPLE_GAP_MICROS)) {
      highs.put(nowMicros, high);
    }
    settled = Math.min(settled, past(high));
    recent = Math.min(recent, past(high));
  }

  /** Where a quick poll begins: it finds what was committed promptly. */
  long recent() {
    return recent;
  }

  /** Where a thorough poll begins, given the transactions that are open just before it. */
  long thorough(Set<String> open) {
    return floors.entrySet().stream()
        .filter(floor -> !open.contains(floor.getKey()))
        .map(Map.Entry::getValue)
        .reduce(settled, Math::min);
  }

  void quickPollEnded(long beganMicros) {
    recent = Math.max(recent, above(beganMicros - ROUNDING_MICROS));
  }

  void thoroughPollEnded(long beganMicros, Set<String> open) {
    // One that is newly prepared may be any that has just seemed to end.
    Set<String> others = new HashSet<>(open);
    floors.keySet().stream().filter(Watermark::isPrepared).forEach(others::add);
    long inherited = thorough(others);
    floors.keySet().retainAll(open);
    open.forEach(
        transaction ->
            floors.putIfAbsent(transaction, isPrepared(transaction) ? inherited : settled));
    long settledAt = beganMicros - lookbackMicros;
    settled = Math.max(settled, above(settledAt));
    Long oldestNeeded = highs.floorKey(settledAt);
    if (oldestNeeded != null) {
      highs.headMap(oldestNeeded).clear();
    }
    quickPollEnded(beganMicros);
  }

  private static boolean isPrepared(String transaction) {
    return transaction.startsWith(QuerySource.PREPARED);
  }

  /** Where a restarted task must begin. */
  long stored() {
    return thorough(Set.of());
  }

  /** The lowest cursor that a row written after this time should have. */
  private long above(long micros) {
    Map.Entry<Long, Long> known = highs.floorEntry(micros);
    Map.Entry<Long, Long> first = highs.firstEntry();
    if (known != null) {
      return past(known.getValue());
    } else if (first == null) {
      return BOTTOM;
    }
    long back =
        switch (cursorType) {
          case NUMBER -> UNSETTLED_NUMBERS;
          case DATE -> 1 + (first.getKey() - micros) / CursorType.MICROS_PER_DAY;
          case TIMESTAMP, INSTANT -> first.getKey() - micros;
        };
    return Math.max(first.getValue(), BOTTOM + back) - back;
  }

  /** A date stays in use all day. */
  private long past(long high) {
    return cursorType == CursorType.DATE || high == BOTTOM ? high : high + 1;
  }
}
