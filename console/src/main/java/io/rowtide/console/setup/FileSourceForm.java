package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ExtractSources;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.connection.ConnectionRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tables that are read from files. The connector keeps the console to the allowed folders, as it
 * does a worker.
 *
 * @param connection a registered place for files; empty if they are in the folder
 */
record FileSourceForm(String connection, String folder, List<ExtractTableForm> tables)
    implements SourceForm {

  @Override
  public SourceConnectorType connector(CaptureStrategy strategy) {
    return SourceConnectorType.FILE;
  }

  @Override
  public Map<String, Map<String, String>> logins(
      ConnectionRegistry connections, LoginHolder holder) {
    if (!connection.isEmpty()) {
      return Map.of(
          NamedSources.SOLE,
          ExtractSources.reading(holder.loginTo(connections.named(connection)))
              .orElseThrow(
                  () ->
                      new UserException(
                          "%s is not a place for files. Choose another.".formatted(connection))));
    } else if (!folder.strip().matches("(?s)(file://)?/.*")) {
      throw new UserException(
          "Write the folder's whole path, such as /data/inbox. To read a bucket, add it under Connections, and choose it as the source.");
    }
    return Map.of(NamedSources.SOLE, TypedSettings.literal(Map.of(ConnectorConfig.URL, folder)));
  }

  @Override
  public Map<String, String> tableSettings() {
    return ExtractTableForm.settings(SourceConnectorType.FILE, tables);
  }

  @Override
  public List<CaptureStrategy> strategies() {
    return List.of(
        CaptureStrategy.COMPARE, CaptureStrategy.FULL_REFRESH, CaptureStrategy.INCREMENTAL);
  }

  @Override
  public Optional<String> lack(CaptureStrategy strategy) {
    return ExtractTableForm.lack(strategy, tables);
  }
}
