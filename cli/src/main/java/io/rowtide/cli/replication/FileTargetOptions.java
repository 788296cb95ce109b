package io.rowtide.cli.replication;

import io.rowtide.cluster.config.LakeConnection;
import java.util.Locale;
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
    YamlNode object = layer.get("object");
    if (object.isPresent()) {
      sink.put(PATH, path(object));
      // A file's name says what it is, whatever the defaults have.
      if (path(object).matches("(?s).*\\.\\w+")) {
        sink.remove("file.format");
      }
    }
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

  /** Adds what the stream's path needs of its other keys, once all of them have been applied. */
  void finish(YamlNode mode, YamlNode updateKey, YamlNode object) {
    String path = sink.getOrDefault(PATH, "").toLowerCase(Locale.ROOT);
    if (path.contains("{part_") && !updateKey.isPresent()) {
      throw object.error(
          "the part tokens of object need a column with a date or a time. Name it with update_key.");
    } else if (path.contains("{part_")) {
      sink.put("partition.column", updateKey.text());
    }
    if (mode.optionalText().filter("snapshot"::equalsIgnoreCase).isPresent()
        && !path.matches("(?s).*\\{(run_timestamp|yyyy|mm|dd|hh)}.*")) {
      throw mode.error(
          "a snapshot would replace the files of the one before. To keep each, put the time in object, as in '{stream_table}/{run_timestamp}/'.");
    }
    // Files have one way for each, and the keys that ask for another have been refused.
    sink.remove("drift.policy", "auto_add");
  }

  /** Fills in the token that only the file can know, in each path of a sink's settings. */
  static void nameSource(Map<String, String> sink, String name) {
    sink.replaceAll(
        (key, value) -> key.endsWith(PATH) ? value.replace("{source_name}", name) : value);
  }

  private static String valueOf(YamlNode option) {
    return switch (option.key()) {
      case "format" ->
          option.word("parquet", "csv", "jsonlines", "jsonl").replaceFirst("l$", "lines");
      case "header" -> String.valueOf(option.flag());
      // A setting is trimmed, so white space has to be named.
      case "delimiter" ->
          Map.of("\t", "tab", " ", "space").getOrDefault(option.raw(), option.text());
      default -> option.text();
    };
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
