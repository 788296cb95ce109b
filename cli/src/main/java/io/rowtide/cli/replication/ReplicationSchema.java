package io.rowtide.cli.replication;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.yaml.snakeyaml.Yaml;

/** The file's JSON Schema. Editors and the parser take their keys from this one place. */
final class ReplicationSchema {
  /** JSON is YAML, and starting a second parser would add a fifth to every command's start. */
  private static final Map<?, ?> ROOT =
      new Yaml().load(ReplicationSchema.class.getResourceAsStream("replication.schema.json"));

  /** Sling's keys that have no counterpart, or one of another name. */
  private static final Map<String, String> ADVICE =
      Map.ofEntries(
          Map.entry("pre_sql", "Write it as a query under hooks: pre."),
          Map.entry("post_sql", "Write it as a query under hooks: post."),
          Map.entry("table_keys", "Put it under target_options."),
          Map.entry("partition", "Put it under target_options: table_keys."),
          Map.entry("cluster", "List its columns under index, or for Iceberg under sort."),
          Map.entry("sort", "Put it under target_options: table_keys."),
          Map.entry("table_ddl", "Make the mirror yourself; the sink uses a table that fits."),
          Map.entry("limit", "A mirror has every row. Choose some with where."),
          Map.entry(
              "adjust_column_type", "A retyped column stops its mirror, with the SQL to run."),
          Map.entry("use_bulk", "Remove it: the sink always loads in bulk."),
          Map.entry("table_tmp", "Remove it: the sink names its own staging tables."),
          Map.entry("run_max_events", "Limit a run with run_max_duration."),
          Map.entry(
              "format",
              "Put it under source_options to read files, or under target_options to write some."),
          Map.entry("flatten", "Remove it: a nested value becomes a JSON column."),
          Map.entry("single", "Remove it: the files of a stream are always one table."),
          Map.entry("skip_blank_lines", "Remove it: blank lines are always passed over."),
          Map.entry("encoding", "Put it under source_options. Files are written in UTF-8."),
          Map.entry(
              "datetime_format",
              "Put it under source_options. Files are written with ISO 8601's times."),
          Map.entry("concurrency", "Write tables side by side with sink_settings: {tasks.max: 4}."),
          Map.entry("ignore_existing", "Remove it. To leave a table out, give it disabled: true."));

  private ReplicationSchema() {}

  /** The definition of the whole file has no name. */
  static List<String> keysOf(String definition) {
    Map<?, ?> object =
        definition.isEmpty() ? ROOT : member(member(ROOT, "definitions"), definition);
    return member(object, "properties").keySet().stream().map(Object::toString).toList();
  }

  private static Map<?, ?> member(Map<?, ?> object, String name) {
    return (Map<?, ?>) Objects.requireNonNull(object.get(name), name);
  }

  static Optional<String> adviceOn(String key) {
    return Optional.ofNullable(ADVICE.get(key));
  }
}
