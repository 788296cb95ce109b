package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ExtractSources;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SourceConnectorType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads a source that is a place for files, or a JSON API. */
final class ExtractEndpoint {
  /** The connector's setting for each key of an API. */
  private static final Map<String, String> API_SETTINGS =
      Map.of(
          "user", ConnectorConfig.USER,
          "password", ConnectorConfig.PASSWORD,
          "client_id", ConnectorConfig.USER,
          "client_secret", ConnectorConfig.PASSWORD,
          "token", "connection.token",
          "token_header", "connection.token.header",
          "authentication_url", "connection.oauth.url",
          "scopes", "connection.oauth.scope",
          "rate", "request.rate");

  private ExtractEndpoint() {}

  /** Empty if the source is meant for a database. */
  static Optional<DatabaseEndpoint> read(YamlNode yaml, SecretReferences secrets) {
    YamlNode place = yaml.isMap() ? yaml.get("url") : yaml;
    String typed = place.optionalText().orElse("");
    boolean isVariable = DatabaseEndpoint.isVariable(typed);
    String url = isVariable ? DatabaseEndpoint.lookUp(place, typed) : typed;
    return url.matches("(?is)https?://.*")
        ? Optional.of(
            new DatabaseEndpoint(isVariable ? typed : yaml.key(), api(yaml, url, place, secrets)))
        : LakeEndpoint.read(yaml, secrets).map(lake -> files(lake, yaml));
  }

  private static DatabaseEndpoint files(DatabaseEndpoint lake, YamlNode yaml) {
    return new DatabaseEndpoint(
        lake.name(),
        ExtractSources.reading(lake.connection())
            .orElseThrow(() -> yaml.error("Iceberg can only be a target.")));
  }

  private static Map<String, String> api(
      YamlNode yaml, String url, YamlNode place, SecretReferences secrets) {
    if (LakeConnection.hasLogin(url) || url.contains("?")) {
      throw place.error(
          "an API's url has no login and no query. Write user and password, or token, as keys beside it.");
    }
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(ConnectorConfig.CLASS, SourceConnectorType.HTTP.className());
    settings.put(ConnectorConfig.URL, url);
    if (!yaml.isMap()) {
      return settings;
    }
    yaml.checked("api_connection")
        .get("headers")
        .entries()
        .forEach((name, value) -> settings.put("request.header." + name, value.text()));
    for (YamlNode value : yaml.entries().values()) {
      String key = API_SETTINGS.get(value.key());
      if (key != null && value.isPresent()) {
        String text = value.items().stream().map(YamlNode::text).collect(joining(" "));
        String variable = SecretReferences.variableOf(key.replace("connection", yaml.key()));
        if (settings.put(
                key, key.matches(".*(password|token)") ? secrets.hide(variable, text) : text)
            != null) {
          throw value.error("a user and a client each sign in. Remove one of them.");
        }
      }
    }
    return settings;
  }
}
