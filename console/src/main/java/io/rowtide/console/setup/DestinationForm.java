package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.console.connection.ConsoleConnection;
import io.rowtide.console.connection.RegisteredLake;
import io.rowtide.sink.settings.SinkSettings;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The step that says where the rows go.
 *
 * @param mirrorName is for tables, as the path and the format are for files
 * @param shardColumn empty if each table has a mirror of its own
 */
record DestinationForm(
    String connection,
    String mirrorName,
    String path,
    String format,
    String shardColumn,
    String shardValue) {

  /** The sink that writes to a connection. */
  static SinkConnectorType sinkOf(ConsoleConnection connection) {
    if (!(connection instanceof RegisteredLake)) {
      return SinkConnectorType.JDBC;
    }
    return connection.forConsole().containsKey(LakeConnection.FILES_URL)
        ? SinkConnectorType.FILES
        : SinkConnectorType.ICEBERG;
  }

  Map<String, String> settings(SinkConnectorType sink, boolean hasSeveralSources) {
    if (hasSeveralSources
        && (shardColumn.isBlank() || !shardValue.contains(NamedSources.NAME.template()))) {
      throw new UserException(
          "The rows of several databases need a shard column that holds the name of each.");
    }
    Map<String, String> settings = new LinkedHashMap<>();
    if (sink == SinkConnectorType.FILES) {
      settings.put("target.path", path);
      settings.put("file.format", format);
    } else {
      settings.put(SinkSettings.TARGET_TABLE.key(), mirrorName);
    }
    if (!shardColumn.isBlank()) {
      settings.put(SinkSettings.SHARD_COLUMN.key(), shardColumn);
      settings.put(SinkSettings.SHARD_VALUE.key(), shardValue);
    }
    return settings;
  }
}
