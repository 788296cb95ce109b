package io.rowtide.cli.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.generic.GenericDatabase;
import io.rowtide.sink.SinkInspector;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A source or target. A target can also be a lake.
 *
 * @param name that of its variable, by which hooks know it too; else its key in the file
 * @param connection a connector's settings for it, with references for their secrets
 */
public record DatabaseEndpoint(String name, Map<String, String> connection) {

  private static final Pattern SLING_URL =
      Pattern.compile(
          "(?is)(postgres(?:ql)?|mysql|mariadb|sqlserver)://(?:([^:@/]*)(?::(.*))?@)?([^@?]*)(?:\\?(.*))?");

  private static final Pattern ANY_DRIVER = Pattern.compile("(?i)jdbc:[\\w-]+:|sqlite://");

  static DatabaseEndpoint readTarget(YamlNode yaml, SecretReferences secrets) {
    return LakeEndpoint.read(yaml, secrets).orElseGet(() -> read(yaml, false, secrets));
  }

  /** The sink that writes to it. */
  public SinkConnectorType sinkType() {
    return Stream.of(SinkConnectorType.values())
        .filter(type -> type.className().equals(connection.get(ConnectorConfig.CLASS)))
        .findAny()
        .orElse(SinkConnectorType.JDBC);
  }

  static boolean isVariable(String url) {
    return url.matches("[A-Za-z_]\\w*");
  }

  static DatabaseEndpoint read(YamlNode yaml, boolean isSource, SecretReferences secrets) {
    String stem = "ROWTIDE_" + yaml.key().toUpperCase(Locale.ROOT).replace('-', '_') + "_";
    YamlNode place = yaml.isMap() ? yaml.checked("connection").get("url") : yaml;
    String url = place.text();
    String name = yaml.key();
    if (isVariable(url)) {
      name = url;
      url = lookUp(place, name);
    }
    Map<String, String> connection = new LinkedHashMap<>();
    Matcher sling = SLING_URL.matcher(url);
    String jdbc =
        sling.matches() ? fromSling(sling, connection, place) : checked(url, isSource, place);
    String variable = jdbc.equals(url) && !name.equals(yaml.key()) ? name : stem + "URL";
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(
        ConnectorConfig.URL,
        SecretReferences.hasSecretOption(jdbc) ? secrets.hide(variable, jdbc) : jdbc);
    if (yaml.isMap()) {
      yaml.get("user").ifPresent(user -> connection.put(ConnectorConfig.USER, user.text()));
      YamlNode password = yaml.get("password");
      if (password.isPresent()) {
        connection.put(ConnectorConfig.PASSWORD, yaml.variables().fill(password.raw(), password));
      }
    }
    connection.computeIfPresent(
        ConnectorConfig.PASSWORD, (key, password) -> secrets.hide(stem + "PASSWORD", password));
    settings.putAll(connection);
    return new DatabaseEndpoint(name, settings);
  }

  static String lookUp(YamlNode place, String name) {
    return place
        .variables()
        .find(name)
        .or(() -> place.variables().find(name.toUpperCase(Locale.ROOT)))
        .map(String::strip)
        .orElseThrow(
            () ->
                name.matches("(?i)(.*_)?(snowflake|bigquery|gcs|azure)(_.*)?")
                    ? unsupported(place, name)
                    : place.error(
                        "the environment has no variable %s. Set it to a URL, or write the URL here."
                            .formatted(name)));
  }

  /** A worker has another working folder than the command. */
  private static String checked(String url, boolean isSource, YamlNode place) {
    Matcher file = Pattern.compile("(?is)(?:jdbc:duckdb:|duckdb://)(.*)").matcher(url);
    if (file.matches()) {
      if (file.group(1).isBlank() || file.group(1).contains(":")) {
        throw place.error("name DuckDB's file, as in jdbc:duckdb:warehouse.duckdb.");
      }
      return ConnectorConfig.DUCKDB + Path.of(file.group(1)).toAbsolutePath().normalize();
    } else if (isSource
        && !SinkInspector.hasEngineFor(url)
        && ANY_DRIVER.matcher(url).lookingAt()) {
      return ofAnyDriver(url.replaceFirst("(?i)^sqlite://", "jdbc:sqlite:"), place);
    } else if (!SinkInspector.hasEngineFor(url) && !SecretReferences.isReference(url)) {
      Matcher scheme = Pattern.compile("(?i)(?:jdbc:)?([a-z0-9]{1,20}):").matcher(url);
      throw unsupported(place, scheme.lookingAt() ? scheme.group(1) : "such");
    } else if (url.matches("(?s)[^/]*//[^?;]*@.*")) {
      throw place.error("a JDBC URL has no user:password@. Write url, user and password as keys.");
    }
    return url;
  }

  private static String ofAnyDriver(String url, YamlNode place) {
    try {
      return SecretReferences.isReference(url)
          ? url
          : GenericDatabase.withAbsolutePath(Login.URL.parser().apply(url));
    } catch (IllegalArgumentException malformed) {
      throw place.error("the URL is not valid. " + malformed.getMessage());
    }
  }

  private static String fromSling(Matcher url, Map<String, String> connection, YamlNode place) {
    for (int group = 2; group <= 3; group++) {
      if (url.group(group) != null) {
        String escaped =
            url.group(group).replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
        connection.put(
            group == 2 ? ConnectorConfig.USER : ConnectorConfig.PASSWORD,
            URLDecoder.decode(escaped, UTF_8));
      }
    }
    String scheme = url.group(1).toLowerCase(Locale.ROOT);
    String options = Objects.requireNonNullElse(url.group(5), "");
    if (scheme.startsWith("postgres")) {
      return "jdbc:postgresql://" + url.group(4) + (options.isEmpty() ? "" : "?" + options);
    } else if (scheme.equals("sqlserver") && options.matches("database=\\w+")) {
      return "jdbc:sqlserver://" + url.group(4).replace('/', '\\') + ";" + options;
    } else if (!scheme.equals("sqlserver") && options.isEmpty()) {
      return "jdbc:mariadb://" + url.group(4);
    }
    // A driver would pass over an option that it does not know, even one that asks for TLS.
    throw place.error("JDBC's drivers have other options than this URL's. Write a JDBC URL.");
  }

  private static UserException unsupported(YamlNode place, String kind) {
    return place.error(
        "Rowtide has no %s endpoint here. Write a JDBC URL for PostgreSQL, MySQL, MariaDB or SQL Server (experimental). A source can also be any database that has a JDBC driver. A target can also be DuckDB, iceberg:/data/lake, s3://bucket/exports or file:///data/exports."
            .formatted(kind));
  }
}
