package io.rowtide.console.connection;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.config.SecretReferences;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A change to a lake's connection, which sinks and sources of files use. */
record LakeEdit(RegisteredLake before, RegisteredLake after) implements ConnectionEdit {
  /**
   * From a form, in which a secret that is left empty stands for the stored one. Any other setting
   * can say where a secret is sent, so none of them may then have changed.
   */
  static LakeEdit typed(RegisteredLake before, RegisteredLake form) {
    Map<String, String> stored = before.forConsole();
    Map<String, String> all = new TreeMap<>(form.forConsole());
    List<String> kept =
        form.settings()
            .lines()
            .map(line -> line.split("=", 2)[0].strip())
            .filter(
                key -> stored.containsKey(key) && !all.containsKey(key) && isSecret(stored, key))
            .toList();
    kept.forEach(key -> all.put(key, stored.getOrDefault(key, "")));
    boolean moved =
        !stored.keySet().equals(all.keySet())
            || all.keySet().stream()
                .anyMatch(
                    key ->
                        !LakeConnection.isSecret(key, "")
                            && !all.getOrDefault(key, "").equals(stored.get(key)));
    if (moved && !kept.isEmpty()) {
      throw new UserException(
          "This change could send a stored secret to a new place. Type %s again, or remove its line."
              .formatted(String.join(" and ", kept)));
    }
    String lines =
        all.entrySet().stream()
            .map(each -> each.getKey() + "=" + each.getValue())
            .collect(joining("\n"));
    return new LakeEdit(before, new RegisteredLake(form.name(), lines).checked());
  }

  /** Only a setting that the connector has, and in the clear, is changed. */
  @Override
  public ConnectorConfig applyTo(ConnectorConfig connector) {
    Map<String, String> old = before.forConsole();
    Map<String, String> changes = new TreeMap<>(after.forConsole());
    changes
        .keySet()
        .removeIf(
            key ->
                connector.get(key).isEmpty()
                    || SecretReferences.isReference(connector.get(key))
                    || !(connector.get(key).equals(old.get(key))
                        || (LakeConnection.isSecret(key, "") && sharesLogin(connector))));
    if (connector.isExtracted()
        && connector.get(ConnectorConfig.URL).equals(old.get(LakeConnection.FILES_URL))) {
      changes.put(
          ConnectorConfig.URL, after.forConsole().getOrDefault(LakeConnection.FILES_URL, ""));
    }
    return connector.with(changes);
  }

  @Override
  public boolean changesProvidedSecretOf(ConnectorConfig connector) {
    return after.forConsole().entrySet().stream()
        .filter(each -> !each.getValue().equals(before.forConsole().get(each.getKey())))
        .anyMatch(each -> SecretReferences.isReference(connector.get(each.getKey())));
  }

  private boolean sharesLogin(ConnectorConfig connector) {
    return before.forConsole().entrySet().stream()
        .filter(each -> each.getKey().matches(".*(access.key.id|user)"))
        .allMatch(each -> each.getValue().equals(connector.get(each.getKey())));
  }

  private static boolean isSecret(Map<String, String> settings, String key) {
    return LakeConnection.isSecret(key, settings.getOrDefault(key, ""));
  }
}
