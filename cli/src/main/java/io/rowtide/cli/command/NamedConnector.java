package io.rowtide.cli.command;

import io.rowtide.cli.wording.JsonWording;
import io.rowtide.cli.wording.ShellWord;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.status.DeployedConnector;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A connector that no file made, with all that may be at the other end of its topics.
 *
 * @param connectors the names of all those
 */
record NamedConnector(
    ConnectCluster cluster,
    SecretResolver resolver,
    Predicate<String> connectors,
    JsonWording wording) {
  static NamedConnector sink(String name, ConnectOptions connect, Terminal terminal) {
    return find("sink", name, connect, terminal);
  }

  static NamedConnector source(String name, ConnectOptions connect, Terminal terminal) {
    return find("source", name, connect, terminal);
  }

  private static NamedConnector find(
      String side, String name, ConnectOptions connect, Terminal terminal) {
    ConnectCluster cluster = connect.require(terminal);
    Map<Boolean, Set<String>> ofSide =
        cluster.connectors().stream()
            .collect(
                Collectors.partitioningBy(
                    each -> each.isSink() == side.equals("sink"),
                    Collectors.mapping(DeployedConnector::name, Collectors.toSet())));
    if (!ofSide.getOrDefault(true, Set.of()).contains(name)) {
      throw new UserException("The cluster has no Rowtide %s named %s.".formatted(side, name));
    }
    return new NamedConnector(
        cluster,
        new SecretReferences(terminal.environment()),
        each -> each.equals(name) || ofSide.getOrDefault(false, Set.of()).contains(each),
        new JsonWording("--%s %s".formatted(side, ShellWord.of(name)), connect.typed()));
  }
}
