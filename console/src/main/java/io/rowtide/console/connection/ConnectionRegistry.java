package io.rowtide.console.connection;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.console.state.ConsoleStateFolder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The registered databases. Connect's API leaves references unresolved, so all is read by these.
 */
public final class ConnectionRegistry implements SecretResolver {
  private static final String FILE = "connections.json";

  private final ConsoleStateFolder folder;
  private final Map<String, RegisteredConnection> byName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public ConnectionRegistry(ConsoleStateFolder folder) {
    this.folder = folder;
    folder.read(FILE, RegisteredConnection.class).forEach(each -> byName.put(each.name(), each));
  }

  public synchronized List<RegisteredConnection> all() {
    return List.copyOf(byName.values());
  }

  public synchronized RegisteredConnection get(String name) {
    return Optional.ofNullable(byName.get(name))
        .orElseThrow(
            () ->
                new UserException(
                    "There is no connection %s. Add it under Connections.".formatted(name)));
  }

  /** One of the same name is replaced whole, so that its password never follows a new URL. */
  public synchronized void put(RegisteredConnection connection) {
    byName.put(connection.name(), connection);
    folder.write(FILE, byName.values());
  }

  public synchronized void remove(String name) {
    byName.remove(name);
    folder.write(FILE, byName.values());
  }

  /** Of several for its database, one with the connector's own user. */
  public Optional<RegisteredConnection> of(ConnectorConfig connector) {
    return all().stream()
        .filter(each -> each.serves(connector))
        .max(Comparator.comparing(each -> each.user().equals(connector.get(ConnectorConfig.USER))));
  }

  @Override
  public ConnectorConfig resolve(ConnectorConfig config) {
    RegisteredConnection connection =
        of(config)
            .orElseThrow(
                () ->
                    new UserException(
                        "The console has no connection to %s. Add one under Connections."
                            .formatted(config.place())));
    return config.withConnection(connection.forConsole());
  }
}
