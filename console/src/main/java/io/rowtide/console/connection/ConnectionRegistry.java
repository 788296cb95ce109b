package io.rowtide.console.connection;

import io.javalin.http.ConflictResponse;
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
 * The registered databases and lakes. Connect's API leaves references unresolved, so all is read by
 * these.
 */
public final class ConnectionRegistry implements SecretResolver {
  private static final String DATABASES = "connections.json";
  private static final String LAKES = "lakes.json";

  private final ConsoleStateFolder folder;
  private final Map<String, ConsoleConnection> byName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public ConnectionRegistry(ConsoleStateFolder folder) {
    this.folder = folder;
    folder
        .read(DATABASES, RegisteredConnection.class)
        .forEach(each -> byName.put(each.name(), each));
    folder.read(LAKES, RegisteredLake.class).forEach(each -> byName.put(each.name(), each));
  }

  /** The databases. */
  public List<RegisteredConnection> all() {
    return allOf(RegisteredConnection.class);
  }

  public List<RegisteredLake> lakes() {
    return allOf(RegisteredLake.class);
  }

  /** A database. */
  public RegisteredConnection get(String name) {
    if (named(name) instanceof RegisteredConnection database) {
      return database;
    }
    throw new UserException(
        "%s is a lake. Make its mirrors with a replication file.".formatted(name));
  }

  public synchronized ConsoleConnection named(String name) {
    return Optional.ofNullable(byName.get(name))
        .orElseThrow(
            () ->
                new UserException(
                    "There is no connection %s. Add it under Connections.".formatted(name)));
  }

  /** Adds one, whose name no other may have in any letter case. */
  public synchronized void put(ConsoleConnection connection) {
    requireFree(connection.name());
    byName.put(connection.name(), connection);
    save();
  }

  synchronized void requireFree(String name) {
    ConsoleConnection other = byName.get(name);
    if (other != null) {
      throw new ConflictResponse("There is already a connection named %s.".formatted(other.name()));
    }
  }

  synchronized void replace(ConsoleConnection old, ConsoleConnection next) {
    if (!old.name().equalsIgnoreCase(next.name())) {
      requireFree(next.name());
    }
    byName.remove(old.name());
    put(next);
  }

  public synchronized void remove(String name) {
    byName.remove(name);
    save();
  }

  /** Of several for its database, one with the connector's own user. */
  public Optional<? extends ConsoleConnection> of(ConnectorConfig connector) {
    if (connector.isExtracted()) {
      return Optional.empty();
    } else if (connector.isLake()) {
      return lakes().stream().filter(each -> each.serves(connector)).findFirst();
    }
    return all().stream()
        .filter(each -> each.serves(connector))
        .max(Comparator.comparing(each -> each.user().equals(connector.get(ConnectorConfig.USER))));
  }

  @Override
  public ConnectorConfig resolve(ConnectorConfig config) {
    if (config.isExtracted()) {
      return ExtractLogin.forConsole(config, Map.of());
    }
    ConsoleConnection connection =
        of(config)
            .orElseThrow(
                () ->
                    new UserException(
                        "The console has no connection to %s. Add one under Connections."
                            .formatted(config.place())));
    return config.withConnection(connection.forConsole());
  }

  private synchronized <T> List<T> allOf(Class<T> kind) {
    return byName.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private void save() {
    folder.write(DATABASES, all());
    folder.write(LAKES, lakes());
  }
}
