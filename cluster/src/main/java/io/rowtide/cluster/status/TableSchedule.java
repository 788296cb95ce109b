package io.rowtide.cluster.status;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.plan.Schedule;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * When a table runs.
 *
 * @param intervalSeconds zero unless it runs at an interval that is known
 * @param lastMs zero if it is not known, as is the next
 */
public record TableSchedule(String words, long intervalSeconds, long lastMs, long nextMs) {
  /** Well over the minute for which Connect may hold an offset back. */
  static final Duration STALE_AFTER = Duration.ofMinutes(10);

  private static final long USUAL_POLL_MS = 5000;
  private static final String MANUAL = "Manual";

  boolean isManual() {
    return words.equals(MANUAL);
  }

  private boolean isDueBefore(long timeMs) {
    return nextMs != 0 && nextMs < timeMs;
  }

  /** A source that retries an outage, or has no worker, is not failed. Its offset stands still. */
  static boolean isStale(MirroredTable mirror) {
    TableState offset = mirror.offset();
    long overdueMs = System.currentTimeMillis() - STALE_AFTER.toMillis();
    if (offset == null
        || offset.cursor() != null
        || offset.asOf() == 0
        || offset.asOf() / 1000 > overdueMs) {
      return false;
    }
    return mirror.source() == null
        || !mirror.source().config().isPolled()
        || of(mirror).isDueBefore(overdueMs);
  }

  /** Files and APIs are read in another mode, and at other intervals, than databases are. */
  private static Map<String, String> withOwnDefaults(ConnectorConfig source) {
    Map<String, String> settings = new HashMap<>(source.settings());
    if (source.isExtracted()) {
      Map<String, Object> defaults = source.connector().config().defaultValues();
      Stream.of(QuerySettings.MODE.key(), QuerySettings.POLL_INTERVAL.key())
          .forEach(key -> settings.putIfAbsent(key, String.valueOf(defaults.get(key))));
    }
    return settings;
  }

  public static TableSchedule of(MirroredTable mirror) {
    ConnectorConfig source = mirror.source() == null ? null : mirror.source().config();
    if (source == null || !source.isPolled()) {
      return new TableSchedule(
          "Continuous", 0, mirror.ledger() == null ? 0 : mirror.ledger().sourceTimeMs(), 0);
    }
    TableId table = mirror.table();
    if (Stream.of("mode", "schedule", "time.zone", "poll.interval.ms", "compare.interval.ms")
        .anyMatch(key -> SecretReferences.isReference(source.get(key, table)))) {
      return new TableSchedule("Set by a reference", 0, 0, 0);
    }
    Settings settings = new Settings(QuerySettings.ALL, withOwnDefaults(source));
    Schedule schedule = settings.get(QuerySettings.SCHEDULE, table);
    long lastMs = mirror.offset() == null ? 0 : mirror.offset().asOf() / 1000;
    if (schedule.cron() != null) {
      ZoneId zone = settings.get(QuerySettings.TIME_ZONE, table);
      return new TableSchedule(
          source.get("schedule", table) + " (" + zone + ")",
          0,
          lastMs,
          schedule.next((lastMs == 0 ? System.currentTimeMillis() : lastMs) * 1000, zone) / 1000);
    } else if (!schedule.isInterval()) {
      return new TableSchedule(MANUAL, 0, lastMs, 0);
    }
    long everyMs = settings.get(QuerySettings.POLL_INTERVAL, table).toMillis();
    if (everyMs == 0) {
      everyMs =
          settings.get(QuerySettings.MODE, table) == QuerySettings.Mode.INCREMENTAL
              ? USUAL_POLL_MS
              : SourceSettings.compareMicros(
                      settings.get(SourceSettings.COMPARE_INTERVAL, table), 0)
                  / 1000;
    }
    return new TableSchedule(
        "", Math.max(1, everyMs / 1000), lastMs, lastMs == 0 ? 0 : lastMs + everyMs);
  }
}
