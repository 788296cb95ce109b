package io.rowtide.cli.replication;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SinkConnectorType;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a target that is an Iceberg catalog, or a place for files. */
final class LakeEndpoint {
  private static final Pattern URL = Pattern.compile("(?is)(iceberg|s3|file):(.*)");
  private static final Set<String> OF_FILES = Set.of("s3", "file");
  private static final Set<String> OF_ICEBERG = Set.of("iceberg", "jdbc", "rest", "glue");

  /** Iceberg's names for the keys of Sling's connections. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "access_key_id", "s3.access-key-id",
          "secret_access_key", "s3.secret-access-key",
          "session_token", "s3.session-token",
          "endpoint", "s3.endpoint",
          "region", "client.region",
          "user", "jdbc.user",
          "password", "jdbc.password",
          "catalog_type", "type");

  private final YamlNode yaml;
  private final YamlNode place;
  private final Map<String, YamlNode> keys;
  private final SecretReferences secrets;
  private final Map<String, String> settings = new LinkedHashMap<>();

  private LakeEndpoint(YamlNode yaml, SecretReferences secrets) {
    this.yaml = yaml;
    this.secrets = secrets;
    place = yaml.isMap() ? yaml.get("url") : yaml;
    keys = new LinkedHashMap<>(yaml.isMap() ? yaml.entries() : Map.of());
    keys.values().removeIf(value -> !value.isPresent());
  }

  /** Empty if the target is meant for a database. */
  static Optional<DatabaseEndpoint> read(YamlNode yaml, SecretReferences secrets) {
    return new LakeEndpoint(yaml, secrets).read();
  }

  private Optional<DatabaseEndpoint> read() {
    String typed = place.optionalText().orElse("");
    boolean isVariable = DatabaseEndpoint.isVariable(typed);
    Matcher url = URL.matcher(isVariable ? DatabaseEndpoint.lookUp(place, typed) : typed);
    boolean hasUrl = url.matches();
    String kind = hasUrl ? url.group(1).toLowerCase(Locale.ROOT) : typed.isEmpty() ? kind() : "";
    String rest = hasUrl ? url.group(2).strip() : "";
    keys.remove("url");
    if (OF_FILES.contains(kind)) {
      readFiles(kind, rest);
    } else if (OF_ICEBERG.contains(kind)) {
      readIceberg(rest);
    } else {
      return Optional.empty();
    }
    return Optional.of(new DatabaseEndpoint(isVariable ? typed : yaml.key(), settings));
  }

  /** That of a map with no URL. */
  private String kind() {
    YamlNode type = keys.get("type");
    if (type != null) {
      return type.word("iceberg", "rest", "glue", "jdbc", "s3", "file");
    } else if (keys.containsKey("bucket")) {
      return "s3";
    }
    return keys.containsKey("warehouse") || keys.containsKey("uri") ? "iceberg" : "";
  }

  private void readFiles(String kind, String rest) {
    if (yaml.isMap()) {
      yaml.checked(kind + "_connection");
      yaml.get("type").ifPresent(type -> type.word(kind));
    }
    keys.remove("type");
    settings.put(ConnectorConfig.CLASS, SinkConnectorType.FILES.className());
    settings.put(
        LakeConnection.FILES_URL, kind.equals("s3") ? bucket(rest) : "file://" + folder(rest));
    keys.forEach((key, value) -> put(LakeConnection.S3 + key.replace('_', '.'), value));
  }

  private String bucket(String rest) {
    String path = rest.replaceFirst("^//", "");
    YamlNode named = keys.remove("bucket");
    if (named != null && path.isEmpty()) {
      path = named.text();
    } else if (named != null && !(path + "/").startsWith(named.text() + "/")) {
      throw named.error("the url names another bucket. Remove bucket, or the url.");
    }
    if (!path.matches("[^/@?:]+(/[^?]*)?")) {
      throw place.error(
          "write the bucket as s3://bucket/folder, with no login and no options. Those are keys of their own, beside url: access_key_id, secret_access_key, region and endpoint.");
    }
    return "s3://" + path;
  }

  private void readIceberg(String rest) {
    settings.put(ConnectorConfig.CLASS, SinkConnectorType.ICEBERG.className());
    if (!rest.isEmpty() && keys.containsKey("warehouse")) {
      throw place.error("the url names the warehouse already. Remove one of the two.");
    } else if (!rest.isEmpty()) {
      put(LakeConnection.WAREHOUSE, rest, place);
    }
    keys.computeIfPresent("type", (key, type) -> type.text().matches("(?i)iceberg") ? null : type);
    keys.forEach((key, value) -> putProperty(PROPERTIES.getOrDefault(key, key), value));
    String warehouse = settings.getOrDefault(LakeConnection.WAREHOUSE, "");
    String type = settings.getOrDefault(LakeConnection.CATALOG + "type", "jdbc");
    // To a REST catalog, a warehouse is a name.
    if (type.equalsIgnoreCase("jdbc")
        && !SecretReferences.isReference(warehouse)
        && !warehouse.matches("(?is)(?!file:)\\w{2,}:.*")) {
      settings.put(LakeConnection.WAREHOUSE, folder(warehouse.replaceFirst("(?i)^file:", "")));
    }
  }

  /** Iceberg passes over a property that it does not know, and none of its own looks like these. */
  private void putProperty(String name, YamlNode value) {
    if (value.isMap()) {
      value.entries().forEach((key, inner) -> putProperty(name + "." + key, inner));
    } else if (!name.matches("[a-z0-9.-]+|(header|jdbc|table-default|table-override)\\..+")) {
      throw value.error(
          "%s is not a property of Iceberg's. Write its own name, such as uri, warehouse, token or s3.access-key-id."
              .formatted(name.matches("[\\w. -]{1,60}") ? name : "this"));
    } else if (settings.containsKey(LakeConnection.CATALOG + name)) {
      throw value.error("%s comes twice. Remove one.".formatted(name));
    } else {
      put(LakeConnection.CATALOG + name, value);
    }
  }

  /** A worker has another working folder than the command. */
  private String folder(String typed) {
    String path = typed.replaceFirst("^//", "");
    if (path.isEmpty()) {
      throw place.error("name the folder, as in iceberg:/data/lake or file:///data/exports.");
    }
    try {
      String home = Objects.requireNonNull(System.getProperty("user.home"));
      return Path.of(path.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(home)))
          .toAbsolutePath()
          .normalize()
          .toString();
    } catch (InvalidPathException unfit) {
      throw place.error("this is not the name of a folder: %s.".formatted(unfit.getReason()));
    }
  }

  private void put(String key, YamlNode value) {
    put(key, value.text(), value);
  }

  private void put(String key, String text, YamlNode value) {
    if (LakeConnection.hasLogin(text) && !LakeConnection.isSecret(key, "")) {
      throw value.error("take the login out of this URL. Write it as keys of its own.");
    }
    settings.put(
        key,
        LakeConnection.isSecret(key, text)
            ? secrets.hide(SecretReferences.variableOf(key), text)
            : text);
  }
}
