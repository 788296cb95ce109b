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
    ConnectorStatus.State state = status.apartFromHeldTables().connector().state();
    return state == ConnectorStatus.State.PAUSED || state == ConnectorStatus.State.STOPPED;
  }

  public boolean isRunning() {
    return status.apartFromHeldTables().is(ConnectorStatus.State.RUNNING);
  }

  /** The innermost message of a failure, without the stack around it. A held table is none. */
  public Optional<String> failure() {
    return status.apartFromHeldTables().failure().map(DeployedConnector::innermostMessage);
  }

  /** What Connect's status says of held tables. It may be out of date. */
  public Optional<String> heldTablesTrace() {
    return status.showsHeldTables()
        ? status.failure().map(trace -> trace.substring(trace.indexOf(':') + 1).strip())
        : Optional.empty();
  }

  private static String innermostMessage(String trace) {
    String[] causes = trace.split("\nCaused by: ", -1);
    return causes[causes.length - 1]
        .replaceFirst("(?s)\n\\t(at |\\.\\.\\. ).*", "")
        .replaceFirst("^(io\\.rowtide|org\\.apache\\.kafka)[\\w.$]+: ", "")
        .strip();
  }
}
