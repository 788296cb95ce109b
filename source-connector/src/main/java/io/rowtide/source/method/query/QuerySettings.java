package io.rowtide.source.method.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.query.plan.BackfillStep;
import io.rowtide.source.method.query.plan.CursorRange;
import io.rowtide.source.method.query.plan.Schedule;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** The settings of query capture. */
public final class QuerySettings {
  /** How a table's changes are found. */
  public enum Mode {
    INCREMENTAL,
    COMPARE,
    FULL_REFRESH
  }

  /** What becomes of a row that the source no longer has. */
  public enum Deletes {
    COMPARE,
    SOFT,
    IGNORE
  }

  /** What incremental mode does with a table that has no key. */
  public enum Keyless {
    REFUSE,
    APPEND
  }

  public static final Setting<Mode> MODE =
      Setting.choice("mode", Mode.class)
          .orElse("incremental")
          .perTable()
          .doc(
              "incremental polls by cursor.column, and compares now and then. compare needs no cursor: it reads every row, and sends the differences. full_refresh sends every row, and the sink swaps them in at once.");
  public static final Setting<String> CURSOR =
      Setting.text("cursor.column")
          .orElse("")
          .perTable()
          .doc(
              "A timestamp, date, integer or rowversion column that rises when a row is written. Required for incremental, and for refresh.range.");
  public static final Setting<Duration> POLL_INTERVAL =
      Setting.millis("poll.interval.ms", 0)
          .orElse(0)
          .perTable()
          .doc(
              "The time from one run's start to the next. With 0, incremental polls every 5 s, and the other modes follow compare.interval.ms.");
  public static final Setting<Duration> LOOKBACK =
      Setting.millis("lookback.ms", 0)
          .orElse(Duration.ofMinutes(15).toMillis())
          .perTable()
          .doc(
              "For how long cursor values are read again, for writers whose clocks are behind and transactions that cannot be seen. Anything later arrives at the next comparison.");
  public static final Setting<Deletes> DELETES =
      Setting.choice("deletes", Deletes.class)
          .orElse("compare")
          .perTable()
          .doc(
              "compare finds deleted rows at each comparison. soft also deletes a row as soon as deletes.column flags it. ignore leaves deleted rows in the mirror.");
  public static final Setting<String> DELETES_COLUMN =
      Setting.text("deletes.column")
          .orElse("")
          .perTable()
          .doc(
              "With deletes=soft, the application's flag: a boolean that is true, a number that is not 0, or a time that is set.");
  public static final Setting<Keyless> KEYLESS =
      Setting.choice("keyless", Keyless.class)
          .orElse("refuse")
          .perTable()
          .doc(
              "What incremental does with a table that has no key. With append, a changed row becomes a second row in the mirror, and a deleted row stays there.");

  public static final Setting<String> WHERE =
      Setting.parsed("where", QuerySettings::sql)
          .orElse("")
          .perTable()
          .doc(
              "A condition in the source's SQL, without the word WHERE. A row that stops matching leaves the mirror at the next comparison.");
  public static final Setting<String> QUERY =
      Setting.parsed("query", QuerySettings::sql)
          .orElse("")
          .perTable()
          .doc(
              "A SELECT to read in place of a table. Set it as table.<schema>.<name>.query, and list that name in tables.");
  public static final Setting<Schedule> SCHEDULE =
      Setting.parsed("schedule", Schedule::parse)
          .orElse("interval")
          .perTable()
          .doc(
              "interval, manual, or a cron expression such as 30 2 * * *, with an optional first field for seconds.");
  public static final Setting<ZoneId> TIME_ZONE =
      Setting.parsed("time.zone", QuerySettings::zone)
          .orElse("UTC")
          .perTable()
          .doc("The zone of a cron schedule and of a range's days, such as Europe/Berlin.");

  public static final Setting<Long> BATCH_ROWS =
      Setting.number("batch.rows", 1, 1_000_000)
          .orElse(16_384)
          .perTable()
          .doc("The most rows that one query reads. Large rows make batches shorter.");
  public static final Setting<Optional<CursorRange>> REFRESH_RANGE =
      Setting.parsed("refresh.range", CursorRange::parse)
          .orElse("")
          .perTable()
          .doc(
              "With full_refresh, replaces only the rows whose cursor.column is in this range, such as yesterday, 2023-03-05, or 100,200. Both ends are included.");
  public static final Setting<Optional<CursorRange>> BACKFILL_RANGE =
      Setting.parsed("backfill.range", CursorRange::parse)
          .orElse("")
          .perTable()
          .doc(
              "With incremental, sends the rows of this cursor range again, once, such as 2023-01-01,2023-12-31. Both ends are included.");
  public static final Setting<Optional<BackfillStep>> BACKFILL_CHUNK =
      Setting.parsed("backfill.chunk", BackfillStep::parse)
          .orElse("")
          .perTable()
          .doc(
              "The steps in which a backfill goes, and resumes: a number, or for times 12h, 7d, 1w, 1m (months) or 1y. By default, one step.");

  public static final List<Setting<?>> ALL =
      List.of(
          MODE,
          CURSOR,
          POLL_INTERVAL,
          LOOKBACK,
          DELETES,
          DELETES_COLUMN,
          KEYLESS,
          WHERE,
          QUERY,
          SCHEDULE,
          TIME_ZONE,
          BATCH_ROWS,
          REFRESH_RANGE,
          BACKFILL_RANGE,
          BACKFILL_CHUNK);

  private QuerySettings() {}

  public static TableSelection selection(Settings settings) {
    return new TableSelection(settings, CaptureKind.QUERY, queries(settings));
  }

  /** The names that stand for a user's SQL. */
  public static Set<TableId> queries(Settings settings) {
    Set<TableId> names = new LinkedHashSet<>();
    for (String name : settings.overriddenTables().values()) {
      String[] parts = name.split("\\.", 2);
      TableId table = new TableId(parts[0], parts[1]);
      if (settings.keyOf(QUERY, table).equals(Settings.overrideKey(QUERY, table))
          && !settings.get(QUERY, table).isEmpty()) {
        names.add(table);
      }
    }
    return names;
  }

  /** As pasted from an editor, it may begin with a byte order mark and end in a semicolon. */
  private static String sql(String text) {
    return StringUtils.stripEnd(StringUtils.stripStart(text, "\uFEFF"), "; \t\r\n");
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElse(name));
    } catch (DateTimeException unknown) {
      throw new IllegalArgumentException(
          "Write a zone's name, such as Europe/Berlin or UTC, or an offset such as +09:00.");
    }
  }
}
