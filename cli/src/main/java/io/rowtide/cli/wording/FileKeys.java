package io.rowtide.cli.wording;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.ExtractOptions;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.sink.settings.IndexColumns;
import io.rowtide.source.settings.SourceSettings;
import java.util.Optional;

/** Writes a connector's setting as the YAML that would give it in a replication file. */
final class FileKeys {
  private FileKeys() {}

  /** Empty if no key of a stream stands for the setting. */
  static Optional<String> ofStream(RemedyStep step) {
    String value = step.value();
    Optional<String> option =
        ExtractOptions.keyOf(step.setting())
            .filter(any -> step.action() == RemedyStep.Action.SOURCE_SETTING);
    if (option.isPresent()) {
      return Optional.of(nested("source_options", option.get(), value));
    }
    return Optional.ofNullable(
        switch (step.setting()) {
          case "key.columns" -> "primary_key: " + list("", value);
          case "columns.exclude" -> "select: " + list("-", value);
          case "columns.keep" -> "keep_columns: " + list("", value);
          case "columns.future" -> "future_columns: " + list("", value);
          case "cursor.column" -> "update_key: " + scalar(value);
          case "mode" -> "mode: " + scalar(value.replace('_', '-'));
          case "query" -> "sql: " + scalar(value);
          case "where", "schedule" -> step.setting() + ": " + scalar(value);
          case "columns" ->
              "columns: {%s}".formatted(value.replaceAll(":([^:,]+(,\\d+\\))?)(?=, |$)", ": '$1'"));
          case "backfill.range", "refresh.range" -> nested("source_options", "range", value);
          case "deletes" ->
              nested("target_options", "delete_missing", value.equals("ignore") ? "none" : "hard");
          case "target.table" ->
              "object: "
                  + scalar(
                      value
                          .replace("{table}", "{stream_table}")
                          .replace("{schema}", "{stream_schema}"));
          case "write.mode" -> nested("target_options", "write_mode", value);
          case "drift.policy" -> nested("target_options", "drift_policy", value);
          case "upsert.strategy" ->
              nested("target_options", "merge_strategy", value.replace("auto", "update_insert"));
          case "tinyint1.as.boolean", "zero.dates.as.null", "invalid.dates.as.null" ->
              nested("target_options", step.setting().replace('.', '_'), value);
          case "indexes" -> "target_options: {table_keys: {index: [%s]}}".formatted(indexes(value));
          case "partition.by", "sort.by" ->
              "target_options: {table_keys: {%s: %s}}"
                  .formatted(step.setting().replace(".by", ""), scalar(value));
          case "target.path" -> "object: " + scalar(value);
          case "partition.column" -> "update_key: " + scalar(value);
          case "file.format", "file.compression", "csv.header", "csv.delimiter" ->
              nested("target_options", step.setting().replaceFirst(".*\\.", ""), value);
          default -> null;
        });
  }

  /**
   * The same for {@code shard.value}. A file has no placeholder for the whole prefix, but the
   * source's name tells two prefixes apart, unless the value has that name already.
   */
  static Optional<String> ofShardValue(RemedyStep step, ReplicationFile file) {
    String present = file.sinkSettings().getOrDefault(step.setting(), "");
    String value =
        step.value()
            .replace("{table}", "{stream_table}")
            .replace("{schema}", "{stream_schema}")
            .replace("{source}", "{source_name}")
            .replace("{prefix}", present.contains("{source}") ? "{prefix}" : "{source_name}");
    // A file takes quotes for those of a name, and drops them.
    return value.matches("(?s).*(\\{prefix}|[\"`]).*")
        ? Optional.empty()
        : Optional.of("shard_value: " + scalar(value));
  }

  static String ofConnector(RemedyStep step) {
    if (step.setting().equals(ConnectorConfig.PREFIX)) {
      return "name: " + scalar(step.value());
    }
    String side =
        step.action() == RemedyStep.Action.SINK_SETTING ? "sink_settings" : "source_settings";
    return nested(side, step.setting(), step.value());
  }

  static String streamName(TableId table) {
    return scalar(TablePattern.naming(table));
  }

  private static String nested(String outer, String key, String value) {
    return "%s: {%s: %s}".formatted(outer, key, scalar(value));
  }

  private static String list(String mark, String names) {
    return SourceSettings.COLUMNS_EXCLUDE.parser().apply(names).stream()
        .map(name -> scalar(mark + name))
        .collect(joining(", ", "[", "]"));
  }

  private static String indexes(String value) {
    if (value.startsWith("<")) {
      return value;
    }
    return IndexColumns.parse(value).stream()
        .map(index -> index.names().stream().map(FileKeys::scalar).collect(joining(", ", "[", "]")))
        .collect(joining(", "));
  }

  /** A placeholder in angle brackets stays bare, since the reader replaces it. */
  private static String scalar(String text) {
    return text.matches("-?(\\w[\\w.-]*|<[\\w ']+>)") ? text : "'" + text.replace("'", "''") + "'";
  }
}
