package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.Durations;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.source.settings.SourceSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns one stream's keys into connector settings. It reads those that say how to capture. */
final class StreamParser {
  /** The schema of a stream with {@code sql} whose name has none. */
  private static final String QUERIES = "sql";

  private final YamlNode own;
  private final YamlNode defaults;
  private final SecretReferences secrets;
  private final SourceConnectorType polling;
  private final DatabaseEndpoint target;
  private final Map<String, String> source = new LinkedHashMap<>();
  private final Map<String, String> sink = new LinkedHashMap<>();

  StreamParser(
      YamlNode own,
      YamlNode defaults,
      SecretReferences secrets,
      SourceConnectorType polling,
      DatabaseEndpoint target) {
    this.polling = polling;
    this.own = own;
    this.defaults = defaults;
    this.secrets = secrets;
    this.target = target;
    check(own);
  }

  static void check(YamlNode stream) {
    stream.checked("stream");
    for (String options : List.of("source_options", "target_options", "change_capture_options")) {
      stream.get(options).checked(options);
    }
    stream.get("hooks").checked("stream_hooks");
    YamlNode future = stream.get("source_settings").get(SourceSettings.COLUMNS_FUTURE.key());
    if (future.isPresent()) {
      throw future.error("list these columns under future_columns, beside masks and select.");
    }
    for (String side : List.of("source_settings", "sink_settings")) {
      for (YamlNode setting : stream.get(side).entries().values()) {
        if (setting.key().matches("(transforms|predicates)(\\..*)?")) {
          throw setting.error(
              "a transform is set for a whole connector, and here some tables would miss it. Move %s to the %s at the top of the file."
                  .formatted(setting.key(), side));
        }
      }
    }
  }

  StreamDefinition read() {
    TablePattern tables = tables();
    source.putAll(ReplicationFile.settings(defaults.get("source_settings"), secrets));
    sink.putAll(ReplicationFile.settings(defaults.get("sink_settings"), secrets));
    String mode = modeWord();
    SourceConnectorType capture = polling.hasDatabase() ? readMode(mode) : polling;
    if (polling.hasDatabase()) {
      List.of(defaults, own).forEach(ExtractOptions::refuseIn);
    } else {
      new ExtractOptions(polling, own, defaults).addTo(source, mode);
    }
    copy(get("primary_key"), "key.columns");
    if (capture.isPolled()) {
      readPollingKeys(tables);
    } else {
      refuseWithoutPolling(
          get("sql"), get("where"), get("source_options", "range"), own.get("schedule"));
      copy(get("change_capture_options", "snapshot_chunk_size"), "snapshot.chunk.rows");
    }
    TargetOptionsParser targetOptions = new TargetOptionsParser(own, capture, target, source, sink);
    targetOptions.apply(defaults);
    if (mode.equals("snapshot")) {
      sink.put("write.mode", "append");
    }
    targetOptions.apply(own);
    if (target.sinkType() == SinkConnectorType.FILES) {
      new FileTargetOptions(target, sink).finish(get("mode"), get("update_key"), get("object"));
    }
    get("shard_value")
        .ifPresent(
            value ->
                sink.put(SinkSettings.SHARD_VALUE.key(), TargetOptionsParser.shardValue(value)));
    source.putAll(ReplicationFile.settings(own.get("source_settings"), secrets));
    sink.putAll(ReplicationFile.settings(own.get("sink_settings"), secrets));
    StreamColumnRules columns =
        new StreamColumnRules(tables, own, defaults, polling.hasDatabase(), source);
    YamlNode longest = get("change_capture_options", "run_max_duration");
    Optional<Duration> limit = longest.optionalText().flatMap(Durations::parse);
    if (longest.isPresent() && limit.isEmpty()) {
      throw longest.error("write a time such as 90s, 10m or 1h30m.");
    }
    return new StreamDefinition(
        tables,
        get("disabled").flag(),
        capture,
        source,
        sink,
        columns,
        own.get("where").or(own.get("source_settings").get("where")).optionalText(),
        RunHook.readAll(get("hooks", "pre"), target, secrets),
        RunHook.readAll(get("hooks", "post"), target, secrets),
        limit);
  }

  private TablePattern tables() {
    String name =
        polling.hasDatabase()
            ? own.variables().fill(own.key(), own).strip().replace('`', '"')
            : new ExtractOptions(polling, own, defaults).tableName();
    if (polling.hasDatabase()
        && name.matches("(?i).*(://|/|\\.(csv|jsonl?|parquet|xlsx|gz)$).*")
        && !name.contains("\"")) {
      throw own.error(
          "the source is a database. Name a table, as <schema>.<table>, or read files with a source such as file:///data/inbox.");
    }
    try {
      List<TablePattern> patterns =
          TablePattern.parseList(
              get("sql").isPresent() && !name.contains(".") ? QUERIES + "." + name : name);
      if (patterns.size() != 1) {
        throw own.error("give each table or wildcard a key of its own.");
      }
      return patterns.get(0);
    } catch (IllegalArgumentException malformed) {
      throw own.error(String.valueOf(malformed.getMessage()));
    }
  }

  /** As in Sling, the default is a full refresh, and incremental with no update_key reads all. */
  private String modeWord() {
    return get("mode").isPresent()
        ? get("mode")
            .word(
                "change-capture",
                "incremental",
                "trigger",
                "compare",
                "full-refresh",
                "backfill",
                "truncate",
                "snapshot")
        : "full-refresh";
  }

  private SourceConnectorType readMode(String mode) {
    YamlNode cursor = get("update_key");
    YamlNode range = get("source_options", "range");
    if (mode.equals("backfill") && !(cursor.isPresent() && range.isPresent())) {
      throw get("mode").error("a backfill needs update_key, and range under source_options.");
    }
    switch (mode) {
      case "change-capture" -> {
        return SourceConnectorType.LOG;
      }
      case "trigger" -> {
        return SourceConnectorType.TRIGGER;
      }
      case "incremental", "backfill" -> {
        source.put("mode", cursor.isPresent() ? "incremental" : "compare");
        copy(cursor, "cursor.column");
        copy(get("source_options", "keyless"), "keyless");
        copy(range, "backfill.range");
        if (range.isPresent()) {
          copy(get("source_options", "chunk_size"), "backfill.chunk");
        }
      }
      case "compare" -> {
        source.put("mode", "compare");
        refuseWithoutPolling(range);
      }
      default -> {
        source.put("mode", "full_refresh");
        if (range.isPresent()) {
          copy(cursor, "cursor.column");
          copy(range, "refresh.range");
        }
      }
    }
    return SourceConnectorType.QUERY;
  }

  private void readPollingKeys(TablePattern tables) {
    copy(get("where"), "where");
    YamlNode sql = get("sql");
    if (sql.isPresent() && tables.isGlob()) {
      throw sql.error("a stream with sql needs a name, not a wildcard.");
    } else if (sql.isPresent()) {
      source.put("query", query(sql, tables.spelled()));
    }
    YamlNode schedule = get("schedule");
    if (schedule.isPresent()) {
      Durations.parse(schedule.text())
          .ifPresentOrElse(
              interval -> source.put("poll.interval.ms", Long.toString(interval.toMillis())),
              () -> source.put("schedule", schedule.text()));
    }
  }

  /** The connector adds the condition on the cursor itself, around the query. */
  private static String query(YamlNode sql, TableId name) {
    String text = sql.text();
    if (text.startsWith("file://")) {
      Path file = sql.file().resolveSibling(text.substring("file://".length()));
      try {
        text = sql.variables().fill(Files.readString(file), sql);
      } catch (IOException unreadable) {
        throw sql.error("cannot read %s as UTF-8 text. Check that it is there.".formatted(file));
      }
    }
    Matcher unknown =
        Pattern.compile("\\{(incremental_value|start_value|end_value)}").matcher(text);
    if (unknown.find()) {
      throw sql.error(
          "Rowtide has no %s. Leave that condition out: it adds its own."
              .formatted(unknown.group()));
    }
    return text.replace("{incremental_where_cond}", "1 = 1")
        .replace("{fields}", "*")
        .replace("{stream_schema}", name.schema())
        .replace("{stream_table}", name.name());
  }

  private void refuseWithoutPolling(YamlNode... keys) {
    for (YamlNode key : keys) {
      if (key.isPresent()) {
        throw key.error(
            "%s has no effect in the mode of %s. Use incremental or full-refresh%s."
                .formatted(
                    key.key(), own.key(), key.key().equals("where") ? ", or write a filter" : ""));
      }
    }
  }

  private void copy(YamlNode values, String sourceSetting) {
    if (values.isPresent()) {
      source.put(sourceSetting, values.items().stream().map(YamlNode::text).collect(joining(",")));
    }
  }

  private YamlNode get(String key) {
    return own.get(key).or(defaults.get(key));
  }

  private YamlNode get(String options, String key) {
    return own.get(options).get(key).or(defaults.get(options).get(key));
  }
}
