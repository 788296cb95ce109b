package io.rowtide.cluster.admin;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.core.change.TableId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Something that a source is asked to do once, by giving one of its settings a new value. */
public enum SourceRequest {
  SNAPSHOT(ConnectorConfig.SNAPSHOT_VERSION),
  RUN(ConnectorConfig.RUN_REQUEST);

  private final String setting;

  SourceRequest(String setting) {
    this.setting = setting;
  }

  /** A source's config that makes this request anew. With no tables, it is for all. */
  public ConnectorConfig addTo(ConnectorConfig source, Collection<TableId> tables) {
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    if (tables.isEmpty()) {
      return source
          .without(key -> ConnectorConfig.overriddenFor(key, setting).isPresent())
          .with(setting, now);
    }
    ConnectorConfig asked = source;
    for (TableId table : tables) {
      asked = asked.with(setting, table, now);
    }
    return asked;
  }

  /** A config that is to replace a deployed one keeps that one's requests, for its own tables. */
  public static ConnectorConfig carryOver(ConnectorConfig wanted, List<DeployedConnector> present) {
    ConnectorConfig old = DeployedConnector.configOf(wanted.name(), present).orElse(wanted);
    Map<String, String> requests = new LinkedHashMap<>();
    for (String key : old.settings().keySet()) {
      boolean isRequest =
          Stream.of(values()).anyMatch(request -> request.setting.equals(key))
              || tableOf(key).filter(wanted::captures).isPresent();
      if (isRequest && !wanted.settings().containsKey(key)) {
        requests.put(key, old.get(key));
      }
    }
    return wanted.with(requests);
  }

  /** The table for which a key makes a request, if it does. */
  static Optional<TableId> tableOf(String key) {
    return Stream.of(values())
        .flatMap(request -> ConnectorConfig.overriddenFor(key, request.setting).stream())
        .findAny();
  }
}
