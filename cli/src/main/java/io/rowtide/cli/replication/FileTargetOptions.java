package io.rowtide.cli.replication;

import io.rowtide.cluster.config.LakeConnection;
import java.util.Map;

/**
 * Reads the keys of a stream that say where its files go, and in what form.
 *
 * @param sink the stream's sink settings, which it adds to
 */
record FileTargetOptions(DatabaseEndpoint target, Map<String, String> sink) {
  static final String PATH = "target.path";

  /** The sink's setting for each key of {@code target_options}. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "format", "file.format",
          "compression", "file.compression",
          "file_max_rows", "file.max.rows",
          "file_max_bytes", "file.max.bytes",
          "header", "csv.header",
          "delimiter", "csv.delimiter");

  /** Takes the keys of the defaults, or of the stream, over whatever came before. */
  void apply(YamlNode layer) {
    layer.get("object").ifPresent(object -> sink.put(PATH, path(object)));
    layer
        .get("target_options")
        .entries()
        .forEach(
            (key, option) -> {
              String setting = SETTINGS.get(key);
              if (setting != null && option.isPresent()) {
                sink.put(setting, valueOf(option));
              }
            });
  }

  /** As in Sling, the part tokens of a path stand for the stream's update_key. */
  void partitionBy(YamlNode updateKey, YamlNode object) {
    if (sink.getOrDefault(PATH, "").contains("{part_")) {
      if (!updateKey.isPresent()) {
        throw object.error(
            "the part tokens of object need a column with a date or a time. Name it with update_key.");
      }
      sink.put("partition.column", updateKey.text());
    }
  }

  private static String valueOf(YamlNode option) {
    return switch (option.key()) {
      case "format" ->
          option.word("parquet", "csv", "jsonlines", "jsonl").replaceFirst("l$", "lines");
      case "header" -> String.valueOf(option.flag());
      // A setting is trimmed, which would lose a tab.
      case "delimiter" -> option.raw().equals("\t") ? "\\t" : delimiter(option);
      default -> option.text();
    };
  }

  private static String delimiter(YamlNode option) {
    if (option.text().isEmpty()) {
      throw option.error("write a delimiter such as ',', ';', '|' or '\\t'.");
    }
    return option.text();
  }

  /** Sling's object can be a whole URL. */
  private String path(YamlNode object) {
    if (object.isMap()) {
      throw object.error("put a name that begins with { in quotes.");
    }
    String root =
        target.connection().getOrDefault(LakeConnection.FILES_URL, "").replaceFirst("/*$", "/");
    String path = object.text().replace("{target_name}", target.name());
    if (path.startsWith(root)) {
      return path.substring(root.length());
    } else if (path.contains("://") || path.startsWith("/")) {
      throw object.error(
          "object lies outside the target. Write a path within it, such as '{stream_table}/'.");
    }
    return path;
  }
}
