package io.rowtide.cli.console.connection;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.console.PrivateFolder;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Logins;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The registered databases. Connect's API leaves references unresolved, so all is read by these.
 */
public final class Connections implements Logins {
  private static final String FILE = "connections.json";

  private final PrivateFolder folder;
  private final Map<String, Registered> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Connections(PrivateFolder folder) {
    this.folder = folder;
    folder.read(FILE, Registered.class).forEach(each -> byName.put(each.name(), each));
  }

  public synchronized List<Registered> all() {
    return List.copyOf(byName.values());
  }

  public synchronized Registered get(String name) {
    return Optional.ofNullable(byName.get(name))
        .orElseThrow(
            () ->
                new Refusal(
                    "There is no connection %s. Add it under Connections.".formatted(name)));
  }

  /** One of the same name is replaced whole, so that its password never follows a new URL. */
  public synchronized void put(Registered connection) {
    byName.put(connection.name(), connection);
    folder.write(FILE, byName.values());
  }

  public synchronized void remove(String name) {
    byName.remove(name);
    folder.write(FILE, byName.values());
  }

  /** Of several for its database, one with the connector's own user. */
  public Optional<Registered> of(Config connector) {
    return all().stream()
        .filter(each -> each.serves(connector))
        .max(Comparator.comparing(each -> each.user().equals(connector.get(Config.USER))));
  }

  @Override
  public Config resolve(Config config) {
    Registered connection =
        of(config)
            .orElseThrow(
                () ->
                    new Refusal(
                        "The console has no connection to %s. Add one under Connections."
                            .formatted(config.place())));
    return config.without(key -> key.startsWith("connection.")).with(connection.forConsole());
  }
}
