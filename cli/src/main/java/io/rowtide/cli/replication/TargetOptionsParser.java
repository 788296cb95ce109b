package io.rowtide.cli.replication;

import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.cluster.config.SourceConnectorType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads the keys of a stream that say how its mirrors are named and written.
 *
 * @param source the stream's source settings, which it adds to, as it does to the sink's
 */
record TargetOptionsParser(
    YamlNode own,
    SourceConnectorType capture,
    DatabaseEndpoint target,
    Map<String, String> source,
    Map<String, String> sink) {
  private static final Map<String, String> PLACEHOLDERS =
      Map.ofEntries(
          Map.entry("stream_table", "{table}"),
          Map.entry("stream_schema", "{schema}"),
          Map.entry("stream_name", "{schema}_{table}"));

  /** Takes the keys of the defaults, or of the stream, over whatever came before. */
  void apply(YamlNode layer) {
    TargetLimits.check(layer, target.sinkType());
    if (target.sinkType() == SinkConnectorType.FILES) {
      new FileTargetOptions(target, sink).apply(layer);
    } else {
      layer
          .get("object")
          .ifPresent(object -> sink.put("target.table", template(object, PLACEHOLDERS)));
    }
    YamlNode options = layer.get("target_options");
    options.get("delete_missing").ifPresent(deletes -> deleteMissing(deletes, layer.equals(own)));
    YamlNode soft = layer.get("change_capture_options").get("soft_delete");
    if (soft.isPresent() && (!capture.isPolled() || layer.equals(own))) {
      keepDeleted(soft.flag());
    }
    choose(options.get("write_mode"), "write.mode", "mirror", "soft_delete", "history", "append");
    choose(
        options.get("merge_strategy"),
        "upsert.strategy",
        "update_insert",
        "delete_insert",
        "merge");
    sink.replace("upsert.strategy", "update_insert", "auto");
    options
        .get("add_new_columns")
        .ifPresent(adds -> sink.put("drift.policy", adds.flag() ? "auto_add" : "block_and_alert"));
    choose(
        options.get("drift_policy"),
        "drift.policy",
        "auto_add",
        "evolve",
        "block_and_alert",
        "rescue");
    options
        .get("table_keys")
        .ifPresent(
            keys -> sink.putAll(TableKeysParser.settings(keys, primaryKey(), target.sinkType())));
    for (String flag :
        List.of("tinyint1_as_boolean", "zero_dates_as_null", "invalid_dates_as_null")) {
      options
          .get(flag)
          .ifPresent(on -> sink.put(flag.replace('_', '.'), String.valueOf(on.flag())));
    }
    options.get("column_casing").ifPresent(casing -> casing.word("source"));
    RunHook.sinkSql(layer.get("hooks").get("pre_merge"), target)
        .ifPresent(sql -> sink.put("sql.before.merge", sql));
    RunHook.sinkSql(layer.get("hooks").get("post_merge"), target)
        .ifPresent(sql -> sink.put("sql.after.merge", sql));
  }

  private String primaryKey() {
    return source.getOrDefault("key.columns", "");
  }

  private void deleteMissing(YamlNode deletes, boolean isOwn) {
    String word = deletes.word("hard", "soft", "none");
    boolean overridden = !isOwn && own.get("target_options").get("delete_missing").isPresent();
    if (word.equals("none") && !capture.isPolled() && !overridden) {
      throw deletes.error(
          "the mode of %s sees every delete. To keep the rows, write soft.".formatted(own.key()));
    }
    source.remove("deletes", "ignore");
    if (word.equals("none")) {
      source.put("deletes", "ignore");
    }
    keepDeleted(word.equals("soft"));
  }

  private void keepDeleted(boolean keeps) {
    sink.remove("write.mode", "soft_delete");
    if (keeps) {
      sink.put("write.mode", "soft_delete");
    }
  }

  static String shardValue(YamlNode value) {
    Map<String, String> placeholders = new HashMap<>(PLACEHOLDERS);
    placeholders.put("source_name", NamedSources.NAME.template());
    return template(value, placeholders);
  }

  /** A mirror's name or a shard's value, with the sink's placeholders. */
  private static String template(YamlNode object, Map<String, String> placeholders) {
    if (object.isMap()) {
      throw object.error("put a name that begins with { in quotes.");
    }
    String typed = object.text().replaceFirst("^\\{target_schema}\\.", "").replaceAll("[\"`]", "");
    return Pattern.compile("\\{([^}]*)}")
        .matcher(typed)
        .replaceAll(found -> placeholder(found.group(1), object, placeholders));
  }

  private static String placeholder(
      String name, YamlNode object, Map<String, String> placeholders) {
    String placeholder = placeholders.get(name);
    if (placeholder == null) {
      List<String> known = placeholders.keySet().stream().sorted().toList();
      throw object.error(
          "%s has no {%s}. %s".formatted(object.key(), name, YamlNode.suggest(name, known)));
    }
    return placeholder;
  }

  private void choose(YamlNode option, String setting, String... words) {
    option.ifPresent(yaml -> sink.put(setting, yaml.word(words)));
  }
}
