package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.config.ExtractSources;
import io.rowtide.cluster.config.SourceConnectorType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the keys of a stream whose source is files or an API. */
public final class ExtractOptions {
  /** The connector's setting for each key of {@code source_options}. */
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("path", "source.path"),
          Map.entry("keyless", "keyless"),
          Map.entry("records", "records"),
          Map.entry("jmespath", "records"),
          Map.entry("datetime_format", "datetime.format"),
          Map.entry("decimal_separator", "decimal.separator"),
          Map.entry("format", "file.format"),
          Map.entry("compression", "file.compression"),
          Map.entry("encoding", "encoding"),
          Map.entry("optional_columns", "columns.optional"),
          Map.entry("header", "csv.header"),
          Map.entry("delimiter", "csv.delimiter"),
          Map.entry("quote", "csv.quote"),
          Map.entry("skip_lines", "csv.skip.lines"),
          Map.entry("null_if", "csv.null.if"),
          Map.entry("empty_as_null", "csv.empty.as.null"),
          Map.entry("pagination", "pagination"),
          Map.entry("pagination_parameter", "pagination.parameter"),
          Map.entry("pagination_next", "pagination.next"),
          Map.entry("pagination_more", "pagination.more"),
          Map.entry("update_parameter", "cursor.parameter"));

  private final SourceConnectorType type;
  private final YamlNode own;
  private final YamlNode defaults;

  ExtractOptions(SourceConnectorType type, YamlNode own, YamlNode defaults) {
    this.type = type;
    this.own = own;
    this.defaults = defaults;
  }

  /** The key of {@code source_options} that gives a setting of a source. */
  public static Optional<String> keyOf(String setting) {
    return SETTINGS.keySet().stream()
        .filter(key -> setting.equals(SETTINGS.get(key)))
        .max(Comparator.naturalOrder());
  }

  /** A stream of files is named by their path, unless it has a path of its own. */
  String tableName() {
    return type == SourceConnectorType.HTTP || own.get("source_options").get("path").isPresent()
        ? ExtractSources.qualified(type, key())
        : ExtractSources.namedAfter(path());
  }

  private String key() {
    return own.variables().fill(own.key(), own).strip().replace('`', '"');
  }

  private String path() {
    return key().replaceFirst("(?i)^file://", "");
  }

  /** With a key, a full refresh would send every row to the same end as its differences. */
  void addTo(Map<String, String> source, String mode) {
    YamlNode cursor = get("update_key");
    if (!mode.matches("incremental|compare|full-refresh|truncate")) {
      throw get("mode")
          .error("files and APIs have no log. Use the mode compare, incremental or full-refresh.");
    }
    for (YamlNode key : List.of(get("sql"), get("where"))) {
      key.ifPresent(
          sql -> {
            throw sql.error(
                "files and APIs take no SQL. Choose rows with filter, and columns with select.");
          });
    }
    boolean compares = !get("mode").isPresent() || mode.equals("compare");
    boolean polls = type == SourceConnectorType.FILE || cursor.isPresent();
    source.put(
        "mode",
        mode.equals("incremental")
            ? (polls ? "incremental" : "compare")
            : compares ? "compare" : "full_refresh");
    if (type == SourceConnectorType.FILE) {
      source.put("source.path", path());
    } else if (mode.equals("incremental")) {
      cursor.ifPresent(column -> source.put("cursor.column", column.text()));
    }
    Set<String> known = type.connector().config().names();
    for (YamlNode layer : List.of(defaults, own)) {
      for (YamlNode option : layer.get("source_options").entries().values()) {
        String setting = SETTINGS.getOrDefault(option.key(), "");
        if (!known.contains(setting)) {
          throw option.error(
              "%s has no effect on %s. Remove it."
                  .formatted(option.key(), type == SourceConnectorType.FILE ? "files" : "an API"));
        }
        source.put(setting, value(option));
      }
    }
    String columns =
        get("columns").entries().values().stream()
            .map(
                column ->
                    column.key()
                        + ":"
                        + column.text().replaceFirst("(?i)^(string|text)\\(\\d+\\)$", "text"))
            .collect(joining(", "));
    if (!columns.isEmpty()) {
      source.put("columns", columns);
    }
  }

  /** To YAML, a bare NULL is no value; and trimming would lose a tab. */
  private static String value(YamlNode option) {
    if (option.key().equals("null_if")) {
      return option.isPresent()
          ? option.items().stream()
              .map(item -> item.optionalText().orElse("NULL"))
              .collect(joining(","))
          : "NULL";
    } else if (!option.isList() && option.raw().matches("[\t ]")) {
      return option.raw().equals(" ") ? "space" : "tab";
    }
    return option.items().stream().map(YamlNode::text).collect(joining(","));
  }

  /** Refuses these options for a database. */
  static void refuseIn(YamlNode stream) {
    for (YamlNode option : stream.get("source_options").entries().values()) {
      if (SETTINGS.containsKey(option.key()) && !option.key().equals("keyless")) {
        throw option.error(
            "%s is for a source of files or an API, and this one is a database. Remove it."
                .formatted(option.key()));
      }
    }
  }

  private YamlNode get(String key) {
    return own.get(key).or(defaults.get(key));
  }
}
