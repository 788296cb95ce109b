package io.rowtide.cli.replication;

import static io.rowtide.cluster.config.NamedSources.NAME;
import static io.rowtide.cluster.config.NamedSources.SOLE;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.change.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A file's {@code source}, or its {@code sources}, which are {@link NamedSources}.
 *
 * @param byName the sole source has an empty name
 * @param skipped those that a command passes over. The sinks still read their topics.
 */
public record FileSources(Map<String, DatabaseEndpoint> byName, Set<String> skipped) {
  private static final int MOST = 1000;

  static FileSources read(YamlNode root, SecretReferences secrets) {
    YamlNode listed = root.get("sources");
    if (!listed.isPresent()) {
      return new FileSources(Map.of(SOLE, endpoint(root.get("source"), secrets)), Set.of());
    } else if (root.get("source").isPresent()) {
      throw listed.error("a file has source or sources, not both. Remove one.");
    } else if (!root.get("shard_column").isPresent()) {
      throw listed.error(
          "the sources' rows need a column that tells them apart. Add one, as in shard_column: store.");
    }
    Map<String, YamlNode> entries = inline(listed).entries();
    if (entries.isEmpty() || entries.size() > MOST) {
      throw listed.error("list 1 to %,d sources, each as name: connection.".formatted(MOST));
    }
    Map<String, DatabaseEndpoint> byName = new LinkedHashMap<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (YamlNode entry : entries.values()) {
      if (!NamedSources.isName(entry.key())) {
        throw entry.error("give each source %s.".formatted(NamedSources.NAME_RULE));
      } else if (!names.add(entry.key())) {
        throw entry.error("%s comes twice. Remove one.".formatted(entry.key()));
      }
      byName.put(entry.key(), endpoint(entry, secrets));
      if (byName.values().stream().map(FileSources::typeOf).distinct().count() > 1) {
        throw entry.error(
            "the sources of one file are all databases, all files or all APIs. Give this one a file of its own.");
      }
    }
    return new FileSources(byName, Set.of());
  }

  private static DatabaseEndpoint endpoint(YamlNode yaml, SecretReferences secrets) {
    return ExtractEndpoint.read(yaml, secrets)
        .orElseGet(() -> DatabaseEndpoint.read(yaml, true, secrets));
  }

  /** The connector that polls them. */
  SourceConnectorType type() {
    return typeOf(byName.values().iterator().next());
  }

  private static SourceConnectorType typeOf(DatabaseEndpoint source) {
    return new ConnectorConfig("", source.connection()).capture().orElse(SourceConnectorType.QUERY);
  }

  /** The name in the prefix of a source connector; empty if it has none. */
  public static String nameOf(ConnectorConfig connector) {
    String prefix = connector.get(ConnectorConfig.PREFIX);
    return prefix.contains(".") ? prefix.substring(prefix.lastIndexOf('.') + 1) : SOLE;
  }

  /** The name in a topic of one of several sources. */
  public static String nameOf(String topic) {
    return NAME.resolve(new TableId("", ""), topic);
  }

  public boolean areNamed() {
    return !byName.containsKey(SOLE);
  }

  /** The names of those that are not skipped. */
  public List<String> names() {
    return byName.keySet().stream().filter(name -> !skipped.contains(name)).toList();
  }

  private static YamlNode inline(YamlNode listed) {
    if (listed.isMap()) {
      return listed;
    } else if (listed.isList() || !listed.text().startsWith("file://")) {
      throw listed.error(
          "write each source as name: connection, or name a file that does, as in sources: file://stores.yaml.");
    }
    return YamlNode.read(
        listed.file().resolveSibling(listed.text().substring("file://".length())),
        listed.variables());
  }
}
