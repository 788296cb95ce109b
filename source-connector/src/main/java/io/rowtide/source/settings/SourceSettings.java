package io.rowtide.source.settings;

import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.LossyConverters;
import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.rule.RuleSyntax;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import java.time.Duration;
import java.util.List;

/** The settings that do not depend on the engine. */
public final class SourceSettings {
  /** How a table's events are spread over its topic's partitions. */
  public enum Partitioning {
    SINGLE,
    KEY
  }

  public static final Setting<String> TOPIC_PREFIX =
      Setting.parsed("topic.prefix", SourceSettings::checkPrefix)
          .doc(
              "Topics are <prefix>.<schema>.<table>. Give each source connector a prefix of its own.");
  public static final Setting<List<TablePattern>> TABLES =
      Setting.parsed("tables", TablePattern::parseList)
          .doc(
              "The tables to capture, as names or globs such as public.orders or public.*, with commas between. Letter case is ignored, except in double quotes. A table that matches later joins by itself.");
  public static final Setting<List<TablePattern>> TABLES_EXCLUDE =
      Setting.parsed("tables.exclude", TablePattern::parseList)
          .orElse("")
          .doc("The tables to leave out, written as in tables.");
  public static final Setting<List<String>> KEY_COLUMNS =
      Setting.names("key.columns")
          .orElse("")
          .perTable()
          .doc(
              "The columns that identify a row. They must be NOT NULL, and unique together. By default, the primary key, else a unique index on NOT NULL columns.");
  public static final Setting<List<String>> COLUMNS_EXCLUDE =
      Setting.names("columns.exclude")
          .orElse("")
          .perTable()
          .doc(
              "Columns that are never read into an event. Set for one table, it adds to the connector's list, and the table is refused if it lacks one of them.");

  public static final Setting<List<String>> COLUMNS_KEEP =
      Setting.names("columns.keep")
          .orElse("")
          .perTable()
          .doc(
              "Columns that are meant to be sent in the clear, though a rule hides one of the same name in another table, or hid one that they may have replaced. Set for one table, it adds to the connector's list. It overrides no rule that hides.");
  public static final Setting<List<ColumnSelector>> COLUMNS_GUARD =
      Setting.parsed("columns.guard", RuleSyntax::columns)
          .orElse("")
          .doc(
              "Columns that other connectors hide, such as *.email. A table that would send one in the clear is refused, as if this connector hid it in another table.");
  public static final Setting<List<String>> COLUMNS_FUTURE =
      Setting.names("columns.future")
          .orElse("")
          .doc(
              "Columns that no captured table has yet. A mask or an exclusion that matches nothing is refused, unless it would match one of these.");
  public static final Setting<String> SNAPSHOT_VERSION =
      Setting.text("snapshot.version")
          .orElse("1")
          .perTable()
          .doc(
              "Change it to anything else to snapshot again. Changed for the whole connector, it also lets a source whose log was lost start afresh.");
  public static final Setting<Long> CHUNK_ROWS =
      Setting.number("snapshot.chunk.rows", 0, 1_000_000)
          .orElse(0)
          .perTable()
          .doc(
              "The most rows that one snapshot query reads. With 0, that is 8,192, or 32,768 under record.format=batch. Large rows make chunks shorter.");
  public static final Setting<Long> MAX_ROWS_PER_SECOND =
      Setting.number("snapshot.max.rows.per.second", 0, 1_000_000_000)
          .orElse(0)
          .doc(
              "The most rows a second that snapshots, comparisons, full refreshes and backfills read, for all tables together. Changes are never held back by it. With 0, there is no limit.");
  public static final Setting<Duration> COMPARE_INTERVAL =
      Setting.millis("compare.interval.ms", 0)
          .orElse(0)
          .perTable()
          .doc(
              "How often a table whose changes can be missed is compared in full: any that is polled, one whose TRUNCATE a trigger cannot see, or in MySQL one with a cascading foreign key to a table that cannot be watched. With 0, hourly, or less often if such reads would take over 5% of the time. It also applies to a table with no key under log capture from PostgreSQL, where 0 means a thousandth of the time.");
  public static final Setting<String> RUN_REQUEST =
      Setting.text("run.request")
          .orElse("")
          .perTable()
          .doc(
              "Change it to anything else to read every row now, under any schedule. Log and trigger capture do so only for a table whose changes they can miss.");
  public static final Setting<String> INDEX_DIR =
      Setting.text("index.dir")
          .orElse("")
          .doc(
              "The worker's folder for the index of keys and row hashes, which is kept for tables that are compared. By default, one under its temporary folder. Losing the index costs a snapshot.");
  public static final Setting<Duration> HEARTBEAT =
      Setting.millis("heartbeat.interval.ms", 10)
          .orElse(10_000)
          .doc(
              "How often the source checks its tables' definitions and reports its position, so that an idle source holds no log back.");
  public static final Setting<Boolean> TOMBSTONES =
      Setting.flag("tombstones.on.delete")
          .orElse(true)
          .perTable()
          .doc("Whether a tombstone follows each delete, for compacted topics.");
  public static final Setting<Partitioning> PARTITIONING =
      Setting.choice("topic.partitioning", Partitioning.class)
          .orElse("single")
          .perTable()
          .doc(
              "single sends a table's events to partition 0, as one chain. key spreads them by key for other consumers; Rowtide's sink then cannot detect gaps, sweep or truncate.");
  public static final Setting<Long> BUFFER_BYTES =
      Setting.number("buffer.bytes", 1 << 20, 1L << 40)
          .orElse(64 << 20)
          .doc(
              "The most heap that the task fills with rows that Kafka has yet to take. It has less when many tasks share a worker.");

  /** Those of every capture method. */
  public static final List<Setting<?>> ALL =
      List.of(
          Login.URL,
          Login.USER,
          Login.PASSWORD,
          TOPIC_PREFIX,
          TABLES,
          TABLES_EXCLUDE,
          KEY_COLUMNS,
          COLUMNS_EXCLUDE,
          COLUMNS_KEEP,
          COLUMNS_GUARD,
          COLUMNS_FUTURE,
          SNAPSHOT_VERSION,
          MAX_ROWS_PER_SECOND,
          COMPARE_INTERVAL,
          RUN_REQUEST,
          INDEX_DIR,
          HEARTBEAT,
          SourceRecordFormat.SETTING,
          TOMBSTONES,
          PARTITIONING,
          BUFFER_BYTES,
          BlockAction.SETTING,
          Retry.TIMEOUT);

  /** By default, reading rows again takes at most one part in this many of the time. */
  public static final int SCAN_SHARE = 20;

  public static final String PREFIX_IN_USE =
      "Another connector is reading this server under the same topic.prefix. Give this one another.";

  private static final long HOUR_MICROS = 3_600_000_000L;

  private SourceSettings() {}

  /** What {@link #COMPARE_INTERVAL} comes to, when reading all such tables takes so long. */
  public static long compareMicros(Duration chosen, long scanMicros) {
    return chosen.isZero()
        ? Math.max(HOUR_MICROS, SCAN_SHARE * scanMicros)
        : chosen.toMillis() * 1000;
  }

  /** What {@link #CHUNK_ROWS} comes to. A row's own record takes far more heap than the row. */
  public static long chunkRows(Settings settings, TableId table) {
    long chosen = settings.get(CHUNK_ROWS, table);
    return chosen != 0 ? chosen : sendsBatches(settings, table) ? 32_768 : 8192;
  }

  /** Whether the tables that have no setting of their own are sent in batches. */
  public static boolean sendsBatches(Settings settings) {
    return settings.get(SourceRecordFormat.SETTING) == SourceRecordFormat.BATCH;
  }

  public static boolean sendsBatches(Settings settings, TableId table) {
    return settings.get(SourceRecordFormat.SETTING, table) == SourceRecordFormat.BATCH;
  }

  /** The most that one chunk of a scan may hold, and that all chunks which wait may. */
  public static long chunkBytes(Settings settings) {
    return settings.get(BUFFER_BYTES) / 4;
  }

  /** Whether a table's events go to one partition, and so form a chain. */
  public static boolean isSinglePartition(Settings settings, TableId table) {
    return settings.get(PARTITIONING, table) == Partitioning.SINGLE;
  }

  /** Whether Connect's exactly-once mode keeps a stale task from writing. */
  public static boolean isFenced(Settings settings) {
    return settings.connectSetting("exactly.once.support").equalsIgnoreCase("required");
  }

  /** What is wrong with the config itself. */
  public static Problems check(Settings settings) {
    Problems problems = settings.check();
    LossyConverters.check(settings, problems);
    if (settings.connectSetting("errors.tolerance").equalsIgnoreCase("all")) {
      problems.add(
          "errors.tolerance",
          "errors.tolerance=all makes Connect skip a change that it cannot send, such as an oversized row, and a source has no dead-letter queue. Remove the setting. For large rows, set record.format=batch, or raise producer.override.max.request.size.");
    }
    return problems;
  }

  private static String checkPrefix(String prefix) {
    if (!prefix.matches("[A-Za-z0-9][\\w.-]{0,99}")) {
      throw new IllegalArgumentException(
          "Use up to 100 ASCII letters, digits, dots, hyphens and underscores, beginning with a letter or digit.");
    }
    return prefix;
  }
}
