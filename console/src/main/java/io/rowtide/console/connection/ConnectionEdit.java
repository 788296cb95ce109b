package io.rowtide.console.connection;

import io.rowtide.cluster.config.ConnectorConfig;

/** A change to a connection, and what it means for a connector that uses that connection. */
sealed interface ConnectionEdit permits DatabaseEdit, LakeEdit {
  ConsoleConnection before();

  ConsoleConnection after();

  /** The connector's config with this change. A login that is the connector's own stays. */
  ConnectorConfig applyTo(ConnectorConfig connector);

  /** Whether a secret has changed that the connector takes from a config provider. */
  boolean changesProvidedSecretOf(ConnectorConfig connector);
}
