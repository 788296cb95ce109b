package io.rowtide.source.method.extract;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.source.method.extract.spool.RecordSettings;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that every source with no SQL has. */
public final class ExtractSettings {
  private static final Setting<QuerySettings.Mode> MODE =
      QuerySettings.MODE
          .orElse("compare")
          .doc(
              "compare reads every record, and sends the differences; with no key, it is full_refresh. full_refresh sends every record, and the sink swaps them in at once. incremental reads only what is new or changed.");

  private static final Setting<List<TablePattern>> TABLES =
      SourceSettings.TABLES.doc(
          "The names to give the tables, such as staging.orders, with commas between.");

  private static final Setting<List<String>> KEY_COLUMNS =
      SourceSettings.KEY_COLUMNS.doc(
          "The columns that identify a record. Every record must have a value in each.");

  private static final Setting<Duration> COMPARE_INTERVAL =
      SourceSettings.COMPARE_INTERVAL.doc(
          "How often every record is read, to find updates and deletes. With 0, hourly, or less often if such reads would take over 5% of the time.");

  private static final Setting<String> INDEX_DIR =
      SourceSettings.INDEX_DIR.doc(
          "The worker's folder for the index of keys and row hashes, and for a copy of the records that are being loaded. By default, one under its temporary folder. Losing it costs a snapshot.");

  private static final Setting<Duration> RETRY_TIMEOUT =
      Retry.TIMEOUT.doc(
          "How long an outage of the source may last before its tables are held, which Connect's status shows. The task goes on retrying for as long as it takes.");

  private ExtractSettings() {}

  /** All the settings of a connector. */
  public static List<Setting<?>> of(ExtractorType type) {
    Map<String, Setting<?>> byKey = new LinkedHashMap<>();
    Stream.of(
            SourceSettings.ALL.stream().filter(setting -> !setting.key().startsWith("connection.")),
            Stream.<Setting<?>>of(
                TABLES,
                KEY_COLUMNS,
                COMPARE_INTERVAL,
                INDEX_DIR,
                RETRY_TIMEOUT,
                MODE,
                QuerySettings.POLL_INTERVAL,
                QuerySettings.KEYLESS,
                QuerySettings.SCHEDULE,
                QuerySettings.TIME_ZONE.doc("The zone of a cron schedule, such as Europe/Berlin.")),
            RecordSettings.ALL.stream(),
            type.settings().stream())
        .flatMap(settings -> settings)
        .forEach(setting -> byKey.put(setting.key(), setting));
    return List.copyOf(byKey.values());
  }

  /** The tables that are named, and not excluded. */
  static List<TableId> tables(Settings settings) {
    List<TablePattern> excluded = settings.get(SourceSettings.TABLES_EXCLUDE);
    return settings.get(TABLES).stream()
        .map(TablePattern::spelled)
        .filter(table -> !TablePattern.anyMatches(excluded, table))
        .distinct()
        .toList();
  }

  /** With no key, there is nothing to compare rows by. */
  public static QuerySettings.Mode mode(Settings settings, TableId table) {
    QuerySettings.Mode mode = settings.get(MODE, table);
    return mode == QuerySettings.Mode.COMPARE && settings.get(KEY_COLUMNS, table).isEmpty()
        ? QuerySettings.Mode.FULL_REFRESH
        : mode;
  }

  /** Secrets are left out, since an offset stores this. */
  static String digest(ExtractorType type, Settings settings, TableId table) {
    return Digest.base64(
        8,
        Stream.<List<Setting<?>>>of(
                RecordSettings.ALL,
                type.settings(),
                List.of(MODE, KEY_COLUMNS, SourceSettings.COLUMNS_EXCLUDE))
            .flatMap(List::stream)
            .filter(setting -> setting.type() != ConfigDef.Type.PASSWORD)
            .filter(setting -> !setting.key().endsWith(".ms"))
            .map(setting -> settings.keyOf(setting, table))
            .filter(key -> !settings.connectSetting(key).isEmpty())
            .map(key -> key + "=" + settings.connectSetting(key))
            .toList());
  }
}
