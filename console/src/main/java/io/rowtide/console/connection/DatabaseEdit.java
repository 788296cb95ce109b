package io.rowtide.console.connection;

import static io.rowtide.cluster.config.ConnectorConfig.PASSWORD;
import static io.rowtide.cluster.config.ConnectorConfig.URL;
import static io.rowtide.cluster.config.ConnectorConfig.USER;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import java.util.Map;
import java.util.regex.Pattern;

/** A change to a database's connection. */
record DatabaseEdit(RegisteredConnection before, RegisteredConnection after)
    implements ConnectionEdit {
  /** A driver prefers this to the password that it is given beside the URL. */
  private static final Pattern PASSWORD_OPTION =
      Pattern.compile(
          "(?i)(?<=[?&])password=(?!\\$\\{)[^&]*&?|;\\s*password\\s*=(?!\\$\\{)(?:\\{(?:[^}]|}})*}|[^;]*)");

  /**
   * From a form, in which an empty password stands for the stored one. An editor may not know that
   * password, so they cannot have it sent to any new place.
   */
  static DatabaseEdit typed(
      RegisteredConnection before, RegisteredConnection form, boolean hasNoPassword) {
    RegisteredConnection typed = form.checked();
    if (!typed.password().isEmpty() || hasNoPassword || before.password().isEmpty()) {
      return new DatabaseEdit(before, typed);
    } else if (!typed.url().equals(before.url())
        || !typed.workerUrl().equals(before.workerUrl())
        || (typed.workerPassword().isEmpty() && !before.workerPassword().isEmpty())) {
      throw new UserException(
          "This change would send the stored password to a new place. Type the password again.");
    }
    return new DatabaseEdit(
        before,
        new RegisteredConnection(
            typed.name(),
            typed.url(),
            typed.user(),
            before.password(),
            typed.workerUrl(),
            typed.workerPassword()));
  }

  @Override
  public ConnectorConfig applyTo(ConnectorConfig connector) {
    ConnectorConfig changed = connector.with(URL, urlFor(connector));
    if (!sharesLogin(connector)) {
      return changed;
    } else if (!after.user().equals(before.user())) {
      changed = changed.with(USER, after.user());
    }
    String password = after.forWorkers().getOrDefault(PASSWORD, "");
    if (password.isEmpty()
        || (takesProvidedPassword(connector) && after.workerPassword().isEmpty())) {
      return changed;
    }
    String url = PASSWORD_OPTION.matcher(changed.get(URL)).replaceAll("").replaceFirst("[?&]$", "");
    return changed.with(Map.of(URL, url, PASSWORD, password));
  }

  @Override
  public boolean changesProvidedSecretOf(ConnectorConfig connector) {
    return sharesLogin(connector)
        && takesProvidedPassword(connector)
        && !after.password().equals(before.password());
  }

  /** A connector may have the user's name in its URL, or from a config provider. */
  private boolean sharesLogin(ConnectorConfig connector) {
    return connector.get(USER).equals(before.user())
        || connector.get(USER).equals(after.user())
        || connector
            .get(URL)
            .matches("(?s).*[?&;]user=" + Pattern.quote(before.user()) + "([&;].*)?");
  }

  private static boolean takesProvidedPassword(ConnectorConfig connector) {
    return SecretReferences.isReference(connector.get(PASSWORD))
        || connector.get(URL).matches("(?is).*password\\s*=\\s*\\$\\{.*");
  }

  /** A connector keeps the options that it has after the connection's URL. */
  private String urlFor(ConnectorConfig connector) {
    String own = connector.get(URL);
    String old = before.forWorkers().getOrDefault(URL, "");
    String next = after.forWorkers().getOrDefault(URL, "");
    if (old.equals(next) || after.workerUrl().equals(own)) {
      return own;
    } else if (own.equals(old) || own.equals(before.url())) {
      return next;
    } else if (own.startsWith(old) && own.substring(old.length()).matches("(?s)[?&;].*")) {
      String options = own.substring(old.length() + 1);
      return next
          + (own.charAt(old.length()) == ';' ? ";" : next.contains("?") ? "&" : "?")
          + options;
    }
    throw new UserException(
        "%s has options of its own in its URL, which the new URL would replace. Save without changing the connectors, and change its URL in its config."
            .formatted(connector.name()));
  }
}
