package io.rowtide.cluster.config;

/** Gives a config what is needed to reach its database from here, not from a worker. */
public interface SecretResolver {
  /**
   * The config with its secrets in the clear. A mask's may be left as a reference.
   *
   * @throws io.rowtide.cluster.UserException if the database's are not known
   */
  ConnectorConfig resolve(ConnectorConfig config);
}
