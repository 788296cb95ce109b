package io.rowtide.cli.worker;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.cluster.rest.ConnectEndpoint;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** The part of Connect's REST API that the commands use, answered by a {@link LocalWorker}. */
final class WorkerApi implements ConnectEndpoint {
  private static final Pattern OF_CONNECTOR = Pattern.compile("/connectors/([^/]+)(.*)");

  private final LocalWorker worker;

  WorkerApi(LocalWorker worker) {
    this.worker = worker;
  }

  /** Nothing is answered once the state cannot be written, which so ends the run. */
  @Override
  public JsonNode exchange(String method, String path, @Nullable JsonNode body) {
    worker.state().throwAnyFailure();
    Matcher parts = OF_CONNECTOR.matcher(path);
    if (parts.matches()) {
      String name = URLDecoder.decode(parts.group(1), StandardCharsets.UTF_8);
      return JSON.valueToTree(answer(method + " " + parts.group(2), name, body));
    } else if (method.equals("GET") && path.startsWith("/connectors?")) {
      return JSON.valueToTree(list());
    } else if (method.equals("PUT") && path.endsWith("/config/validate")) {
      return JSON.valueToTree(validate(settings(body)));
    }
    throw unknown(method + " " + path);
  }

  private Object answer(String request, String name, @Nullable JsonNode body) {
    switch (request) {
      case "GET /status" -> {
        return connector(name).status();
      }
      case "GET /offsets" -> {
        return Map.of("offsets", worker.state().offsets().stored(name));
      }
      case "GET /topics" -> {
        return Map.of(name, Map.of("topics", topicsOf(connector(name).config())));
      }
      case "PUT /config" -> worker.put(new ConnectorConfig(name, settings(body)));
      case "PUT /resume" -> connector(name).moveTo(ConnectorStatus.State.RUNNING);
      case "PUT /pause" -> connector(name).moveTo(ConnectorStatus.State.PAUSED);
      case "PUT /stop" -> connector(name).moveTo(ConnectorStatus.State.STOPPED);
      case "POST /restart" -> connector(name).restartInstance();
      case "POST /restart?includeTasks=true" -> connector(name).restart();
      case "DELETE /offsets" -> {
        worker.state().offsets().delete(name);
        worker.state().save(false);
      }
      case "DELETE " -> worker.delete(connector(name));
      default -> throw unknown(request);
    }
    return Map.of();
  }

  private Map<String, Object> list() {
    Map<String, Object> listed = new TreeMap<>();
    worker
        .connectors()
        .forEach(
            (name, connector) ->
                listed.put(
                    name,
                    Map.of(
                        "info",
                        Map.of("config", connector.config().settings()),
                        "status",
                        connector.status())));
    return listed;
  }

  private List<String> topicsOf(ConnectorConfig config) {
    return worker.state().topics().partitions().stream()
        .map(partition -> partition.id().topic())
        .filter(config.subscription())
        .distinct()
        .toList();
  }

  private Object validate(Map<String, String> settings) {
    ConnectorConfig config = new ConnectorConfig(settings.getOrDefault("name", ""), settings);
    List<Object> values = new ArrayList<>();
    for (ConfigValue value : LocalValidation.of(worker.file().resolve(config)).values()) {
      values.add(
          Map.of(
              "value",
              Map.of(
                  "name", value.name(),
                  "errors", value.errorMessages(),
                  "recommended_values", value.recommendedValues())));
    }
    return Map.of("configs", values);
  }

  private LocalConnector connector(String name) {
    LocalConnector found = worker.connectors().get(name);
    if (found == null) {
      throw new ConnectRestException(
          HttpURLConnection.HTTP_NOT_FOUND, "The run has no connector %s.".formatted(name));
    }
    return found;
  }

  private static Map<String, String> settings(@Nullable JsonNode body) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (body != null) {
      body.properties().forEach(each -> settings.put(each.getKey(), each.getValue().asText()));
    }
    return settings;
  }

  private static ConnectRestException unknown(String request) {
    return new ConnectRestException(
        HttpURLConnection.HTTP_NOT_IMPLEMENTED, "A run does not answer %s.".formatted(request));
  }
}
