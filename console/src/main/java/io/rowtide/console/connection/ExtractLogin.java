package io.rowtide.console.connection;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.console.change.SettingLabels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The login of a source of files or of an API. Such a source has no registered connection: the
 * console reads it with the connector's own settings.
 */
public final class ExtractLogin {
  private static final String KEY_ID = "s3.access.key.id";
  private static final String KEY_SECRET = "s3.secret.access.key";

  private ExtractLogin() {}

  /** The settings of its login that a source has, which a form can change. */
  public static List<String> keys(ConnectorConfig source) {
    return Stream.of(
            ConnectorConfig.USER,
            ConnectorConfig.PASSWORD,
            "connection.token",
            KEY_ID,
            KEY_SECRET,
            "s3.session.token")
        .filter(key -> source.isExtracted() && !source.get(key).isEmpty())
        .toList();
  }

  /** The settings that only a worker can look up, and so a user must type. */
  public static List<String> references(ConnectorConfig source) {
    return source.settings().keySet().stream()
        .filter(key -> source.isExtracted() && ConnectorConfig.isOfConnection(key))
        .filter(key -> SecretReferences.isReference(source.get(key)))
        .sorted()
        .toList();
  }

  /** A source's config to read with from here, given what was typed for its references. */
  public static ConnectorConfig forConsole(ConnectorConfig source, Map<String, String> typed) {
    Map<String, String> clear = new HashMap<>();
    for (String key : references(source)) {
      String value = typed.getOrDefault(key, "");
      if (value.isEmpty()) {
        throw new UserException(
            "Only a worker can look up the “%s” of %s. Type it here."
                .formatted(SettingLabels.of(key), source.name()));
      }
      clear.put(key, value);
    }
    if (!source.get("s3.endpoint").isEmpty()
        && (source.get(KEY_ID).isEmpty() || source.get(KEY_SECRET).isEmpty())) {
      // The AWS SDK would sign with whatever credentials the console's own process has.
      throw new UserException(
          "%s has an endpoint of its own and no access key, and the console sends its own credentials to no such endpoint. Give the source an access key, or use the command rowtide verify."
              .formatted(source.name()));
    }
    // That folder is the worker's.
    return source.without("index.dir"::equals).with(clear);
  }
}
