package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.sink.settings.IndexColumns;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads Sling's {@code table_keys}. A mirror gets an ordinary index for a unique one too: it can
 * have a value twice where the source never did, as in a history, or while two rows trade values.
 */
final class TableKeysParser {
  private static final String BY_HAND = "Make that index yourself; the sink leaves it alone.";

  private TableKeysParser() {}

  /** The sink's settings for them. Takes the stream's primary_key, or nothing. */
  static Map<String, String> settings(YamlNode keys, String primaryKey, SinkConnectorType target) {
    keys.checked("table_keys");
    YamlNode primary = keys.get("primary");
    String named =
        primary.items().stream()
            .flatMap(item -> item.items().stream())
            .map(YamlNode::text)
            .collect(joining(","));
    if (!named.isEmpty() && !named.equals(primaryKey)) {
      throw primary.error(
          "a mirror has its stream's key. Remove primary; to choose that key, write primary_key: [%s] beside mode."
              .formatted(named));
    }
    return switch (target) {
      case JDBC -> Map.of("indexes", indexes(keys));
      case ICEBERG ->
          new TreeMap<>(
              Map.of(
                  "partition.by",
                  terms(keys.get("partition")),
                  "sort.by",
                  terms(keys.get("sort"))));
      case FILES -> Map.of();
    };
  }

  /** YAML parts a list at the comma of bucket(16, id) too, which this joins again. */
  private static String terms(YamlNode list) {
    return list.items().stream().map(YamlNode::text).collect(joining(", "));
  }

  private static String indexes(YamlNode keys) {
    return IndexColumns.format(
        Stream.concat(keys.get("index").items().stream(), keys.get("unique").items().stream())
            .map(TableKeysParser::index)
            .distinct()
            .toList());
  }

  private static IndexColumns index(YamlNode entry) {
    if (entry.isMap()) {
      throw entry.error(
          "Rowtide names its indexes, and they have no options. List only the columns, as in %s: [customer_id, [status, created_at]]. For more, make the index yourself; the sink leaves it alone."
              .formatted(entry.key()));
    }
    List<String> names = entry.items().stream().map(TableKeysParser::column).toList();
    if (names.isEmpty()) {
      throw entry.error("an index needs a column.");
    }
    try {
      return new IndexColumns(names);
    } catch (IllegalArgumentException unfit) {
      throw entry.error(String.valueOf(unfit.getMessage()));
    }
  }

  private static String column(YamlNode node) {
    String name = node.text();
    if (name.matches("\".+\"|`.+`")) {
      return name.substring(1, name.length() - 1);
    } else if (name.matches("(?is).*[()].*|.*\\s(asc|desc)")) {
      throw node.error("an index takes columns, with no expression and no order. " + BY_HAND);
    } else if (name.isEmpty() || name.contains(",")) {
      throw node.error(
          "write each column as an item of a list, as in %s: [customer_id, [status, created_at]]."
              .formatted(node.key()));
    }
    return name;
  }
}
