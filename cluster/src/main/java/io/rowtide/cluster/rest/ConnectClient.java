package io.rowtide.cluster.rest;

import static io.rowtide.cluster.rest.ConnectEndpoint.JSON;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Kafka Connect's REST API. A refusal is a {@link ConnectRestException}. A change takes effect some
 * time after its call returns; {@link #status} tells when.
 */
public final class ConnectClient {
  /** A connector as the cluster lists it. Its config is as it was posted, references and all. */
  public record Listed(String name, Map<String, String> config, ConnectorStatus status) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final TypeReference<Map<String, String>> CONFIG = new TypeReference<>() {};

  private final ConnectEndpoint rest;

  /** The authorization is that header's value. */
  public ConnectClient(URI worker, Optional<String> authorization) {
    this(new RestEndpoint(worker, authorization));
  }

  public ConnectClient(ConnectEndpoint worker) {
    rest = worker;
  }

  public static String basic(String user, String password) {
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
  }

  /** In the order of their names. One that is being made or deleted may be missing. */
  public List<Listed> connectors() {
    return rest.send("GET", "/connectors?expand=info&expand=status")
        .propertyStream()
        .filter(listed -> listed.getValue().has("info") && listed.getValue().has("status"))
        .sorted(Map.Entry.comparingByKey())
        .map(
            listed ->
                new Listed(
                    listed.getKey(),
                    JSON.convertValue(listed.getValue().at("/info/config"), CONFIG),
                    JSON.convertValue(listed.getValue().get("status"), ConnectorStatus.class)))
        .toList();
  }

  /** The topics that a connector has used; none if the cluster does not track them. */
  public List<String> topics(String name) {
    return rest.getUnless(HttpURLConnection.HTTP_FORBIDDEN, connector(name) + "/topics").stream()
        .flatMap(answer -> answer.path(name).path("topics").valueStream())
        .map(JsonNode::asText)
        .toList();
  }

  /** Whether the worker has joined its cluster and takes requests. */
  public boolean isHealthy() {
    try {
      rest.send("GET", "/health");
      return true;
    } catch (ConnectRestException | UncheckedIOException notYet) {
      return false;
    }
  }

  /** The class names of all connectors, converters and transforms that the worker found. */
  public List<String> plugins() {
    return rest.send("GET", "/connector-plugins?connectorsOnly=false").findValuesAsText("class");
  }

  /** The problems by key; empty if there are none. The config must hold the connector's name. */
  public Map<String, List<String>> validate(Map<String, String> config) {
    return validation(config, "errors");
  }

  /** What validation recommends without insisting, by key. */
  public Map<String, List<String>> advice(Map<String, String> config) {
    return validation(config, "recommended_values");
  }

  private Map<String, List<String>> validation(Map<String, String> config, String list) {
    String path = "/connector-plugins/" + config.get("connector.class") + "/config/validate";
    Map<String, List<String>> found = new TreeMap<>();
    for (JsonNode setting : rest.send("PUT", path, config).path("configs")) {
      JsonNode texts = setting.at("/value/" + list);
      if (!texts.isEmpty()) {
        found.put(
            setting.at("/value/name").asText(), List.of(JSON.convertValue(texts, String[].class)));
      }
    }
    return found;
  }

  public void create(String name, Map<String, String> config) {
    rest.send("POST", "/connectors", Map.of("name", name, "config", config));
  }

  public void update(String name, Map<String, String> config) {
    rest.send("PUT", connector(name) + "/config", config);
  }

  /** Changes only the settings that are given. */
  public void patch(String name, Map<String, String> changes) {
    rest.send("PATCH", connector(name) + "/config", changes);
  }

  public void delete(String name) {
    rest.send("DELETE", connector(name));
  }

  /** Empty for an unknown connector, and for a moment after one is created. */
  public Optional<ConnectorStatus> status(String name) {
    return rest.getUnless(HttpURLConnection.HTTP_NOT_FOUND, connector(name) + "/status")
        .map(status -> JSON.convertValue(status, ConnectorStatus.class));
  }

  public void pause(String name) {
    rest.send("PUT", connector(name) + "/pause");
  }

  public void stop(String name) {
    rest.send("PUT", connector(name) + "/stop");
  }

  public void resume(String name) {
    rest.send("PUT", connector(name) + "/resume");
  }

  /** Restarts the connector and its tasks. */
  public void restart(String name) {
    rest.send("POST", connector(name) + "/restart?includeTasks=true");
  }

  /** Restarts the connector alone, and leaves its tasks at their work. */
  public void restartInstance(String name) {
    rest.send("POST", connector(name) + "/restart");
  }

  public List<ConnectorOffset> offsets(String name) {
    JsonNode offsets = rest.send("GET", connector(name) + "/offsets").path("offsets");
    return List.of(JSON.convertValue(offsets, ConnectorOffset[].class));
  }

  /** The connector must be stopped. */
  public void patchOffsets(String name, List<ConnectorOffset> offsets) {
    rest.send("PATCH", connector(name) + "/offsets", Map.of("offsets", offsets));
  }

  /** The connector must be stopped. */
  public void deleteOffsets(String name) {
    rest.send("DELETE", connector(name) + "/offsets");
  }

  private static String connector(String name) {
    return "/connectors/" + URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
  }
}
