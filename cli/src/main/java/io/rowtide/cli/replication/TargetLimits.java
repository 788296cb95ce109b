package io.rowtide.cli.replication;

import io.rowtide.cluster.config.SinkConnectorType;
import java.util.List;

/** Refuses the keys of a stream that its kind of target has no use for, each with what to do. */
final class TargetLimits {
  private TargetLimits() {}

  /** Takes the defaults, or a stream. */
  static void check(YamlNode layer, SinkConnectorType target) {
    YamlNode options = layer.get("target_options");
    YamlNode keys = options.get("table_keys");
    if (target != SinkConnectorType.FILES) {
      refuse(
          options,
          FileTargetOptions.SETTINGS.keySet().stream().sorted().toList(),
          "is for files. Remove it, or write a target such as s3://bucket/exports or file:///data/exports.");
    }
    switch (target) {
      case JDBC -> {
        refuse(
            keys,
            List.of("partition"),
            "is for Iceberg. To partition a database's mirror, make it yourself; the sink uses a table that fits.");
        refuse(keys, List.of("sort"), "is for Iceberg. List its columns under index.");
      }
      case ICEBERG -> {
        refuseSql(layer);
        refuse(
            keys,
            List.of("index", "unique"),
            "needs a database: Iceberg has no indexes. List its columns under sort or partition, by which readers skip files.");
      }
      case FILES -> {
        refuseSql(layer);
        refuse(
            keys,
            List.of("index", "unique", "sort"),
            "needs a table, and files have none. Remove it.");
        refuse(
            keys,
            List.of("partition"),
            "is for Iceberg. To part files by time, put a token such as {part_day} in object, and name its column with update_key.");
        String appended = "Changes are appended, and a deleted row has D in _op.";
        allowOnly(options.get("write_mode"), "append", appended);
        allowOnly(options.get("delete_missing"), "hard|none", appended);
        allowOnly(layer.get("change_capture_options").get("soft_delete"), "false|no", appended);
        allowOnly(options.get("drift_policy"), "evolve", "Files follow their table's columns.");
        allowOnly(
            options.get("add_new_columns"), "true|yes", "Files follow their table's columns.");
      }
    }
  }

  private static void refuseSql(YamlNode layer) {
    refuse(
        layer.get("target_options"),
        List.of("merge_strategy"),
        "needs a database: a lake has one way to write a changed row. Remove it.");
    refuse(
        layer.get("hooks"),
        List.of("pre_merge", "post_merge"),
        "needs a database: a lake runs no SQL. Remove it, or start a job from an http hook under post.");
  }

  private static void allowOnly(YamlNode option, String words, String why) {
    if (option.isPresent() && !option.text().matches("(?i)" + words)) {
      throw option.error(
          "%s: %s is not for files. %s Remove it, or mirror into Iceberg."
              .formatted(option.key(), option.text(), why));
    }
  }

  private static void refuse(YamlNode map, List<String> keys, String why) {
    for (String key : keys) {
      if (!map.get(key).items().isEmpty()) {
        throw map.get(key).error(key + " " + why);
      }
    }
  }
}
