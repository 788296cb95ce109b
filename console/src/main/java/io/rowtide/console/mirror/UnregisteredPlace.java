package io.rowtide.console.mirror;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredLake;
import java.util.List;
import java.util.stream.Stream;

/** A database that some connector has, and the console has not. A lake has settings instead. */
record UnregisteredPlace(String place, String url, String user, String settings) {
  /** A source of files or of an API needs no connection. */
  static List<UnregisteredPlace> among(
      Stream<DeployedConnector> connectors, ConnectionRegistry connections) {
    return connectors
        .map(DeployedConnector::config)
        .filter(config -> !config.isExtracted() && connections.of(config).isEmpty())
        .map(
            config ->
                new UnregisteredPlace(
                    config.place(),
                    config.bareUrl(),
                    config.get(ConnectorConfig.USER),
                    RegisteredLake.lines(config.settings())))
        .distinct()
        .toList();
  }
}
