package io.rowtide.cluster.status;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.util.List;
import java.util.Optional;

/** One of Rowtide's connectors on a cluster. */
public record DeployedConnector(ConnectorConfig config, ConnectorStatus status) {
  public String name() {
    return config.name();
  }

  public boolean isSink() {
    return config.isSink();
  }

  public boolean isSource() {
    return !config.isSink();
  }

  /** The config of the one with this name. */
  public static Optional<ConnectorConfig> configOf(String name, List<DeployedConnector> among) {
    return among.stream()
        .map(DeployedConnector::config)
        .filter(config -> config.name().equals(name))
        .findAny();
  }

  public boolean isHalted() {
    ConnectorStatus.State state = status.connector().state();
    return state == ConnectorStatus.State.PAUSED || state == ConnectorStatus.State.STOPPED;
  }

  public boolean isRunning() {
    return status.is(ConnectorStatus.State.RUNNING);
  }

  /** The innermost message of a failure, without the stack around it. */
  public Optional<String> failure() {
    return status.failure().map(DeployedConnector::innermostMessage);
  }

  private static String innermostMessage(String trace) {
    String[] causes = trace.split("\nCaused by: ", -1);
    return causes[causes.length - 1]
        .replaceFirst("(?s)\n\\t(at |\\.\\.\\. ).*", "")
        .replaceFirst("^(io\\.rowtide|org\\.apache\\.kafka)[\\w.$]+: ", "")
        .strip();
  }
}
