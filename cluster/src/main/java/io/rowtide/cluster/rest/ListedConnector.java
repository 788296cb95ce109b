package io.rowtide.cluster.rest;

import java.util.Map;

/** A connector as the cluster lists it. Its config is as it was posted, references and all. */
public record ListedConnector(String name, Map<String, String> config, ConnectorStatus status) {
  @Override
  public String toString() {
    return name;
  }
}
