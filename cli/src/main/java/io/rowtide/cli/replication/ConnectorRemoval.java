package io.rowtide.cli.replication;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.status.DeployedConnector;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Removes some of a file's connectors, with what they have made in their sources.
 *
 * @param forgetsUnreachable whether one of several sources goes although it cannot be cleaned up
 */
public record ConnectorRemoval(
    ReplicationFile file, ConnectCluster cluster, boolean forgetsUnreachable, PrintWriter out) {
  /**
   * Sources come first: if theirs cannot be cleaned up, nothing else has gone. One of several
   * sources holds up no other. Returns why each of those is still there, by its connector's name.
   */
  public Map<String, String> remove(List<DeployedConnector> connectors) {
    Map<String, String> failures = new LinkedHashMap<>();
    for (DeployedConnector connector :
        connectors.stream().sorted(Comparator.comparing(DeployedConnector::isSink)).toList()) {
      try {
        cluster.remove(connector.config(), file).forEach(name -> out.printf("Removed %s.%n", name));
      } catch (UserException failure) {
        if (FileSources.nameOf(connector.config()).isEmpty()) {
          throw failure;
        } else if (!forgetsUnreachable) {
          failures.put(
              connector.name(),
              failure.getMessage()
                  + " If its database is gone for good, add --forget-unreachable.");
          continue;
        }
        cluster.forget(connector.config());
        out.printf(
            "Left what %s has made in its database, if that is still there.%n", connector.name());
      }
      out.printf("Removed the connector %s.%n", connector.name());
    }
    return failures;
  }
}
