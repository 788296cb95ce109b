package io.rowtide.cli.cluster;

import io.rowtide.cli.Poll;
import io.rowtide.cli.Refusal;
import io.rowtide.cli.connect.ConnectClient;
import io.rowtide.cli.connect.ConnectorOffset;
import io.rowtide.cli.connect.ConnectorStatus;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Logins;
import io.rowtide.core.change.TableId;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;

/** What can be done to Rowtide's connectors through Connect's REST API. */
public final class Cluster {
  /**
   * The settings through which people ask for something once. A config that lacks them keeps them.
   */
  private static final List<String> REQUESTS = List.of(Config.SNAPSHOT_VERSION, Config.RUN_REQUEST);

  private static final Duration STOP_LIMIT = Duration.ofMinutes(2);

  private final ConnectClient connect;

  public Cluster(ConnectClient connect) {
    this.connect = connect;
  }

  public ConnectClient client() {
    return connect;
  }

  public List<Connector> connectors(Predicate<String> named) {
    return connect.connectors().stream()
        .filter(listed -> named.test(listed.name()))
        .map(listed -> new Connector(new Config(listed.name(), listed.config()), listed.status()))
        .filter(each -> each.config().isSink() || each.config().capture().isPresent())
        .toList();
  }

  public List<Mirror> mirrors(List<Connector> connectors, Logins logins) {
    return Mirrors.read(connect, connectors, Ledgers.through(logins)).complete();
  }

  /** Refuses configs that the workers would, before any of them is put. */
  public void validate(List<Config> configs) {
    List<String> problems = problems(configs);
    if (!problems.isEmpty()) {
      throw new Refusal(String.join("\n", problems));
    }
  }

  /** Why the workers would refuse these configs. */
  public List<String> problems(List<Config> configs) {
    List<String> problems = new ArrayList<>();
    for (Config config : configs) {
      connect
          .validate(config.settings())
          .values()
          .forEach(found -> found.forEach(problem -> problems.add(config.name() + ": " + problem)));
    }
    return problems;
  }

  /** A config as it is to replace one of these: with what was asked of that, for its tables. */
  public static Config succeeding(Config wanted, List<Connector> present) {
    Map<String, String> requests = new LinkedHashMap<>();
    for (Connector old : present) {
      for (String key : old.config().settings().keySet()) {
        if (old.name().equals(wanted.name())
            && !wanted.settings().containsKey(key)
            && isRequest(key, wanted)) {
          requests.put(key, old.config().get(key));
        }
      }
    }
    return wanted.with(requests);
  }

  private static boolean isRequest(String key, Config config) {
    return REQUESTS.contains(key)
        || REQUESTS.stream()
            .anyMatch(
                request -> Config.overriddenFor(key, request).filter(config::captures).isPresent());
  }

  /** Makes a connector, or changes it. Its state stays. */
  public void put(Config config) {
    connect.update(config.name(), withoutLapsedRequests(config).settings());
  }

  /** What was once asked for a table that has since been dropped would get the config refused. */
  public Config withoutLapsedRequests(Config config) {
    Predicate<String> isOfOneTable =
        key ->
            REQUESTS.stream().anyMatch(request -> Config.overriddenFor(key, request).isPresent());
    return config.settings().keySet().stream().anyMatch(isOfOneTable)
        ? config.without(isOfOneTable.and(connect.validate(config.settings())::containsKey))
        : config;
  }

  /** A source that reads a log or a shadow table goes on, or its database would have to keep it. */
  public static boolean pausesWithItsSink(Connector connector) {
    return connector.config().isSink() || connector.config().isPolled();
  }

  public void pause(Connector connector) {
    connect.pause(connector.name());
  }

  /** Returns once no task of it works. One that has failed never pauses. */
  public void awaitPaused(Connector connector) {
    if (!Poll.until(
        STOP_LIMIT,
        () -> connect.status(connector.name()).filter(ConnectorStatus::isIdle).isPresent())) {
      throw new Refusal(
          "%s has not paused yet. See status, and the workers' logs.".formatted(connector.name()));
    }
  }

  public void resume(Connector connector, boolean hasBlockedTable) {
    connect.resume(connector.name());
    retry(connector, hasBlockedTable);
  }

  /** Starts again what has failed, and the tables that a sink has set aside. */
  public void retry(Connector connector, boolean hasBlockedTable) {
    if (connector.failure().isPresent() || (hasBlockedTable && connector.config().isSink())) {
      connect.restart(connector.name());
    }
  }

  /** A source's config with a request that is new. With no tables, it is for all. */
  public static Config requesting(Config source, String request, Collection<TableId> tables) {
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    Config asked = source;
    if (tables.isEmpty()) {
      return source
          .without(key -> Config.overriddenFor(key, request).isPresent())
          .with(request, now);
    }
    for (TableId table : tables) {
      asked = asked.with(request, table, now);
    }
    return asked;
  }

  /** Returns once their tasks have ended. */
  public void stop(List<String> names) {
    names.forEach(connect::stop);
    for (String name : names) {
      if (!Poll.until(
          STOP_LIMIT,
          () ->
              connect
                  .status(name)
                  .filter(status -> status.is(ConnectorStatus.State.STOPPED))
                  .isPresent())) {
        throw new Refusal(
            "%s has not stopped. See the workers' logs, and try again.".formatted(name));
      }
    }
  }

  /**
   * Removes a connector, and what it has made in its source, whose names it returns. The connector
   * goes last, so that a failure can be tried again. A sink's offsets stay, or one of the same name
   * would read the old topics again.
   */
  public List<String> remove(Config config, Logins logins) {
    boolean installs = !config.isSink() && !config.isPolled();
    Config reached = installs ? logins.resolve(config) : config;
    stop(List.of(config.name()));
    List<String> removed =
        installs ? uninstall(reached, connect.offsets(config.name())) : List.of();
    if (!config.isSink()) {
      connect.deleteOffsets(config.name());
    }
    connect.delete(config.name());
    return removed;
  }

  /**
   * A source's secrets must be resolved. Its offsets show whether it leads to the right database.
   */
  public static List<String> uninstall(Config source, List<ConnectorOffset> offsets) {
    try {
      return source
          .capture()
          .orElseThrow()
          .connector()
          .uninstall(
              source.settings(),
              offsets.stream().map(ConnectorOffset::offset).filter(Objects::nonNull).findAny());
    } catch (KafkaException failure) {
      throw new Refusal(
          "%s is stopped, but not removed. %s".formatted(source.name(), failure.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while cleaning up the source.", e);
    }
  }
}
