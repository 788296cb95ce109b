package io.rowtide.console.connection;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;

/**
 * An Iceberg catalog, or a place for files. It is whole in itself: were an address taken from a
 * connector, whoever can change that connector could have the console send its secrets elsewhere.
 *
 * @param settings a sink's settings for it, each on a line as key=value
 */
public record RegisteredLake(String name, String settings) implements ConsoleConnection {

  /** All of it that may be shown. */
  public record Shown(String name, String place, String settings) {}

  /** As typed into a form. */
  public RegisteredLake checked() {
    RegisteredLake clean = new RegisteredLake(ConsoleConnection.checkedName(name), settings);
    Map<String, String> all = parsed();
    if (all.values().stream().anyMatch(SecretReferences::isReference)) {
      throw new UserException(
          "The console cannot look a reference up. Give it the values themselves.");
    } else if (has(all, "target\\.url") == has(all, "iceberg\\.catalog\\.(warehouse|uri)")) {
      throw new UserException(
          "Give either target.url, for files, or else iceberg.catalog.warehouse or iceberg.catalog.uri.");
    } else if ((has(all, ".*(endpoint|sigv4.*)") || all.containsValue("sigv4"))
        && !(has(all, ".*access.key.id") && has(all, ".*secret.access.key"))) {
      // The AWS SDK would sign with whatever credentials the console's own process has.
      throw new UserException(
          "An endpoint of your own needs an access key of its own. Add its id and its secret.");
    }
    return clean;
  }

  public Shown shown() {
    return new Shown(name, config().place(), lines(parsed()));
  }

  /** Those of a sink's settings that a form may begin with. Each secret is left empty. */
  public static String lines(Map<String, String> settings) {
    return LakeConnection.shown(settings).entrySet().stream()
        .map(each -> each.getKey() + "=" + each.getValue())
        .collect(joining("\n"));
  }

  @Override
  public Map<String, String> forConsole() {
    return parsed();
  }

  @Override
  public String test() {
    String place = config().place();
    Matcher folder = Pattern.compile("(?s)(?:iceberg:|file://)(/.*)").matcher(place);
    if (folder.matches() && !new File(folder.group(1)).isDirectory()) {
      throw new UserException(
          "The console finds no folder %s. It needs the workers' folder at the same path."
              .formatted(folder.group(1)));
    }
    try (SinkInspector lake = new SinkInspector(config().settings())) {
      lake.ledger(List.of(new TableId("any", "table")));
      return "It can read %s.".formatted(place);
    } catch (KafkaException failure) {
      throw new UserException("Cannot connect: " + failure.getMessage());
    }
  }

  boolean serves(ConnectorConfig sink) {
    return sink.place().equals(config().place());
  }

  /** Whether a connector is a source of files that are in this place. */
  boolean isReadBy(ConnectorConfig source) {
    String url = parsed().get(LakeConnection.FILES_URL);
    return url != null
        && source.isExtracted()
        && (source.get(ConnectorConfig.URL) + "/").startsWith(url.replaceFirst("/*$", "/"));
  }

  private ConnectorConfig config() {
    Map<String, String> all = parsed();
    SinkConnectorType type =
        all.containsKey(LakeConnection.FILES_URL)
            ? SinkConnectorType.FILES
            : SinkConnectorType.ICEBERG;
    return new ConnectorConfig(name, all).with(ConnectorConfig.CLASS, type.className());
  }

  private static boolean has(Map<String, String> settings, String key) {
    return settings.keySet().stream().anyMatch(each -> each.matches(key));
  }

  /** No message quotes a line, since that may hold a secret. */
  private Map<String, String> parsed() {
    Map<String, String> all = new TreeMap<>();
    List<String> lines = settings.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String[] parts = lines.get(i).split("=", 2);
      if (parts.length == 2 && LakeConnection.has(parts[0].strip())) {
        all.put(parts[0].strip(), parts[1].strip());
      } else if (!lines.get(i).isBlank()) {
        throw new UserException(
            "Line %s is not a setting of a lake's. Write key=value, where the key is target.url, or begins with s3. or iceberg.catalog."
                .formatted(i + 1));
      }
    }
    all.values().removeIf(String::isEmpty);
    return all;
  }

  @Override
  public String toString() {
    return name;
  }
}
