package io.rowtide.cluster.admin;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.cluster.status.SourceFaults;
import io.rowtide.core.Version;
import io.rowtide.core.change.TableId;
import io.rowtide.source.capture.offset.FaultOffset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;

/** What can be done to Rowtide's connectors through Connect's REST API. */
public record ConnectCluster(ConnectClient client) {

  private static final Duration STOP_LIMIT = Duration.ofMinutes(2);

  /** All of Rowtide's connectors. */
  public List<DeployedConnector> connectors() {
    return connectors(name -> true);
  }

  public List<DeployedConnector> connectors(Predicate<String> named) {
    return client.connectors().stream()
        .filter(listed -> named.test(listed.name()))
        .map(
            listed ->
                new DeployedConnector(
                    new ConnectorConfig(listed.name(), listed.config()), listed.status()))
        .filter(each -> each.isSink() || each.config().capture().isPresent())
        .toList();
  }

  /** For a command, which must not pass over a connector that cannot be made out. */
  public MirroredTables read(List<DeployedConnector> connectors, SecretResolver resolver) {
    MirroredTables mirrors =
        MirroredTables.read(client, connectors, LedgerAccess.through(resolver));
    UserException.throwIfAny(mirrors.problems());
    return mirrors;
  }

  public List<MirroredTable> mirrors(List<DeployedConnector> connectors, SecretResolver resolver) {
    return read(connectors, resolver).all();
  }

  /** Why the workers would refuse these configs. */
  public List<String> problems(List<ConnectorConfig> configs) {
    List<String> problems = new ArrayList<>();
    for (ConnectorConfig config : configs) {
      for (List<String> ofKey : validate(config).values()) {
        ofKey.forEach(problem -> problems.add(config.name() + ": " + problem));
      }
    }
    return problems;
  }

  /** Connect's own answer to a class that it lacks is a list of all that it has. */
  private Map<String, List<String>> validate(ConnectorConfig config) {
    if (config.isLake() && !client.plugins().contains(config.connector().getClass().getName())) {
      return Map.of(
          ConnectorConfig.CLASS,
          List.of(
              "The workers lack the sinks for lakes. On each, unzip rowtide-connect-lake-%s.zip where you unzipped the plugin, and restart it."
                  .formatted(Version.CURRENT)));
    }
    return client.validate(config.settings());
  }

  /** Makes a connector, or changes it. Its state stays. */
  public void put(ConnectorConfig config) {
    client.update(config.name(), withoutLapsedRequests(config).settings());
  }

  /** Asks a source for something, for these tables or else for all. */
  public void request(SourceRequest request, DeployedConnector source, Collection<TableId> tables) {
    put(keepingHeldTables(source, request.addTo(source.config(), tables)));
  }

  /** Validation refuses a held table, unless a running task vouches for it in the database. */
  public ConnectorConfig keepingHeldTables(DeployedConnector connector, ConnectorConfig changed) {
    return connector.isSource() && (connector.status().tasks().isEmpty() || changed.isExtracted())
        ? changed.holding(
            SourceFaults.of(connector.config(), client.offsets(connector.name())).stream()
                .filter(fault -> fault.table() != null && stillChooses(changed, fault.table()))
                .toList())
        : changed;
  }

  private static boolean stillChooses(ConnectorConfig source, TableId table) {
    String patterns = source.get(ConnectorConfig.TABLES) + source.get(ConnectorConfig.EXCLUDE);
    return SecretReferences.isReference(patterns) || source.captures(table);
  }

  /** What was once asked for a table that has since been dropped would get the config refused. */
  public ConnectorConfig withoutLapsedRequests(ConnectorConfig config) {
    Predicate<String> isOfOneTable = key -> SourceRequest.tableOf(key).isPresent();
    return config.settings().keySet().stream().anyMatch(isOfOneTable)
        ? config.without(isOfOneTable.and(client.validate(config.settings())::containsKey))
        : config;
  }

  /** A source that reads a log or a shadow table goes on, or its database would have to keep it. */
  public static boolean pausesWithItsSink(DeployedConnector connector) {
    return connector.isSink() || connector.config().isPolled();
  }

  /** Returns once no task of it works. One that has failed never pauses. */
  public void awaitPaused(DeployedConnector connector) {
    if (!reaches(connector.name(), ConnectorStatus::isIdle)) {
      throw new UserException(
          "%s has not paused yet. See status, and the workers' logs.".formatted(connector.name()));
    }
  }

  public void resume(DeployedConnector connector) {
    client.resume(connector.name());
    retry(connector);
  }

  /** Starts again what has failed. A held table needs no restart. */
  public void retry(DeployedConnector connector) {
    if (connector.failure().isPresent()) {
      client.restart(connector.name());
    } else if (isFailedWithNoTask(connector.status())) {
      // Connect asks a failed connector for no tasks.
      client.restartInstance(connector.name());
    }
  }

  /**
   * Has the sources of some mirrors snapshot them again, and restarts a sink that has failed for
   * want of that.
   *
   * @param ofWholeSources whether to snapshot those sources' other tables too
   */
  public void resnapshot(List<MirroredTable> mirrors, boolean ofWholeSources) {
    for (DeployedConnector source :
        connectors(name -> mirrors.stream().anyMatch(each -> each.sourceName().equals(name)))) {
      List<TableId> tables =
          mirrors.stream()
              .filter(each -> !ofWholeSources && each.sourceName().equals(source.name()))
              .map(MirroredTable::table)
              .toList();
      request(SourceRequest.SNAPSHOT, source, tables);
    }
    mirrors.stream()
        .map(MirroredTable::sink)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(this::retry);
  }

  /** Returns once their tasks have ended. */
  public void stop(List<String> names) {
    names.forEach(client::stop);
    for (String name : names) {
      Predicate<ConnectorStatus> stopped = status -> status.is(ConnectorStatus.State.STOPPED);
      if (reaches(name, stopped.or(ConnectCluster::isFailedWithNoTask))
          && client.status(name).filter(ConnectCluster::isFailedWithNoTask).isPresent()) {
        // It may have raised its faults just as it was being stopped.
        client.restartInstance(name);
      }
      if (!reaches(name, stopped)) {
        throw new UserException(
            "%s has not stopped. See the workers' logs, and try again.".formatted(name));
      }
    }
  }

  /**
   * Removes a connector, and what it has made in its source, whose names it returns. The connector
   * goes last, so that a failure can be tried again. A sink's offsets stay, or one of the same name
   * would read the old topics again.
   */
  public List<String> remove(ConnectorConfig config, SecretResolver resolver) {
    boolean installs = !config.isSink() && !config.isPolled();
    ConnectorConfig reached = installs ? resolver.resolve(config) : config;
    stop(List.of(config.name()));
    List<String> removed = installs ? uninstall(reached, client.offsets(config.name())) : List.of();
    forget(config);
    return removed;
  }

  /** Removes a connector, and leaves what it has made in its source. */
  public void forget(ConnectorConfig config) {
    stop(List.of(config.name()));
    if (!config.isSink()) {
      client.deleteOffsets(config.name());
    }
    client.delete(config.name());
  }

  /**
   * A source's secrets must be resolved. Its offsets show whether it leads to the right database.
   */
  public static List<String> uninstall(ConnectorConfig source, List<ConnectorOffset> offsets) {
    Optional<Map<String, Object>> offset =
        offsets.stream()
            .filter(each -> !FaultOffset.isPartition(each.partition()))
            .map(ConnectorOffset::offset)
            .filter(Objects::nonNull)
            .findAny();
    try {
      return source.capture().orElseThrow().connector().uninstall(source.settings(), offset);
    } catch (KafkaException failure) {
      throw new UserException(
          "%s is stopped, but not removed. %s".formatted(source.name(), failure.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while cleaning up the source.", e);
    }
  }

  private static boolean isFailedWithNoTask(ConnectorStatus status) {
    return status.showsHeldTables() && status.tasks().isEmpty();
  }

  private boolean reaches(String name, Predicate<ConnectorStatus> wanted) {
    return Waiter.until(STOP_LIMIT, () -> client.status(name).filter(wanted).isPresent());
  }
}
