package io.rowtide.console.connection;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A source or a destination. The console looks no reference up: an editor could then send its own
 * environment to any server.
 *
 * @param password the console's, which is never shown
 * @param workerUrl what connectors have for the URL, if that is another
 * @param workerPassword a reference for connectors. With none, they are given the password.
 */
public record RegisteredConnection(
    String name, String url, String user, String password, String workerUrl, String workerPassword)
    implements ConsoleConnection {

  /** All of it that may be shown. */
  public record Shown(
      String name,
      String url,
      String user,
      boolean hasPassword,
      String workerUrl,
      String workerPassword) {}

  /** As typed into a form. */
  public RegisteredConnection checked() {
    RegisteredConnection clean =
        new RegisteredConnection(
            ConsoleConnection.checkedName(name),
            url.strip(),
            user.strip(),
            password,
            workerUrl.strip(),
            workerPassword.strip());
    if (SecretReferences.hasSecretOption(url + workerUrl) || workerUrl.contains("@")) {
      throw new UserException(
          "Take the secret out of the URL, which everyone here can see. A password has a field of its own.");
    } else if (SecretReferences.isReference(url + password)) {
      throw new UserException(
          "The console cannot look a reference up. Give it the URL and password themselves, and put references in the fields for workers.");
    } else if (!clean.workerPassword.isEmpty()
        && !clean.workerPassword.matches("\\$\\{[^}:]+:[^}]+}")) {
      throw new UserException(
          "For workers, write a reference such as ${env:SHOP_PASSWORD}, or nothing.");
    }
    try {
      if (clean.database() instanceof GenericDatabase generic) {
        generic.requireDriver();
      }
    } catch (SQLException missing) {
      throw new UserException("Cannot connect: " + clean.database().describe(missing));
    }
    return clean;
  }

  public Shown shown() {
    return new Shown(name, url, user, !password.isEmpty(), workerUrl, workerPassword);
  }

  @Override
  public Map<String, String> forConsole() {
    return settings(url, password);
  }

  public Map<String, String> forWorkers() {
    return settings(
        workerUrl.isEmpty() ? url : workerUrl,
        workerPassword.isEmpty() ? password : workerPassword);
  }

  @Override
  public String test() {
    Database database = database();
    try (Connection connection = database.connect()) {
      DatabaseMetaData server = connection.getMetaData();
      return server.getDatabaseProductName() + " " + server.getDatabaseProductVersion();
    } catch (SQLException failure) {
      throw new UserException("Cannot connect: " + database.describe(failure));
    }
  }

  /** Whether a connector is for this database. Its URL may have other options. */
  boolean serves(ConnectorConfig connector) {
    String theirs = connector.get(ConnectorConfig.URL);
    return theirs.equals(workerUrl)
        || connector.place().equals(new ConnectorConfig(name, forConsole()).place());
  }

  private Database database() {
    return new ConnectorConfig(name, forConsole()).database();
  }

  private Map<String, String> settings(String address, String secret) {
    Map<String, String> settings = new LinkedHashMap<>(Map.of(ConnectorConfig.URL, address));
    settings.put(ConnectorConfig.USER, user);
    settings.put(ConnectorConfig.PASSWORD, secret);
    settings.values().removeIf(String::isEmpty);
    return settings;
  }

  @Override
  public String toString() {
    return name;
  }
}
