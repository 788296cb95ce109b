package io.rowtide.cli.worker;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a file's connectors in this process, so that nothing outlives it. Those that an earlier run
 * has left are there from the start, and stopped.
 */
public final class LocalWorker implements AutoCloseable {
  private final RunStateFolder folder;
  private final ReplicationFile file;
  private final StateKeeper state;
  private final RunLog log;
  private final Map<String, LocalConnector> connectors = new ConcurrentSkipListMap<>();
  private final WorkerApi api = new WorkerApi(this);
  private final Thread atExit = new Thread(this::stop, "rowtide-stop");
  private @Nullable WorkerListener listener;
  private boolean stopped;

  public LocalWorker(RunStateFolder folder, ReplicationFile file) {
    this.folder = folder;
    this.file = file;
    state = new StateKeeper(folder);
    state.configs().forEach((name, settings) -> add(new ConnectorConfig(name, settings)));
    Optional<String> foreign =
        connectors.keySet().stream().filter(name -> !file.owns(name)).findAny();
    if (foreign.isPresent()) {
      throw new UserException(
          "%s holds the state of another replication, which has the connector %s. Give this one a --state of its own, or its old name."
              .formatted(folder.path(), foreign.get()));
    }
    log = new RunLog(folder);
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  public ConnectCluster cluster() {
    return new ConnectCluster(new ConnectClient(api));
  }

  /** Lets the owner's other commands reach it, until it is closed. */
  public synchronized void listen() {
    if (!stopped) {
      listener = new WorkerListener(api, folder);
    }
  }

  /** Returns early once offsets have been stored since the last call, and no record waits. */
  public void awaitProgress(Duration limit) {
    state.awaitSettled(limit);
  }

  /** Stops every connector for good, and stores all that there is. It can still be asked. */
  public synchronized void stop() {
    if (!stopped) {
      stopped = true;
      Optional.ofNullable(listener).ifPresent(WorkerListener::close);
      // The sinks go on meanwhile, and so leave less to store.
      stop(connector -> !connector.config().isSink());
      stop(connector -> connector.config().isSink());
      state.close();
    }
  }

  private void stop(Predicate<LocalConnector> chosen) {
    connectors.values().stream().filter(chosen).forEach(LocalConnector::askToStop);
    connectors.values().stream().filter(chosen).forEach(LocalConnector::close);
  }

  @Override
  public void close() {
    try (log) {
      stop();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(atExit);
      } catch (IllegalStateException exiting) {
        // The hook has the same work, and that is done.
      }
    }
  }

  StateKeeper state() {
    return state;
  }

  ReplicationFile file() {
    return file;
  }

  Map<String, LocalConnector> connectors() {
    return connectors;
  }

  /** A new connector runs at once. Any other stays in its state. */
  synchronized void put(ConnectorConfig posted) {
    // A task would rely on transactions that there are none of.
    ConnectorConfig unfenced = posted.without("exactly.once.support"::equals);
    ConnectorConfig config =
        (!posted.isSink() || posted.takes("index.dir")) && posted.get("index.dir").isEmpty()
            ? unfenced.with("index.dir", folder.index().toString())
            : unfenced;
    LocalConnector known = connectors.get(config.name());
    if (known != null) {
      known.reconfigure(config);
    } else if (!stopped) {
      state.putConfig(config.name(), config.settings());
      add(config).moveTo(ConnectorStatus.State.RUNNING);
    }
  }

  void delete(LocalConnector connector) {
    connector.close();
    connectors.remove(connector.config().name());
    state.putConfig(connector.config().name(), null);
  }

  private LocalConnector add(ConnectorConfig config) {
    LocalConnector connector = new LocalConnector(config, state, folder, file.secrets());
    connectors.put(config.name(), connector);
    return connector;
  }
}
