package io.rowtide.cli.worker;

import io.rowtide.cli.topic.PartitionLog;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** A connector and its tasks. Unlike Connect's, each change has been made when its call returns. */
final class LocalConnector {
  private final StateKeeper state;
  private final RunStateFolder folder;
  private final SecretReferences secrets;
  private volatile ConnectorConfig config;
  private volatile ConnectorStatus.State wanted = ConnectorStatus.State.STOPPED;
  private volatile @Nullable ConnectorInstance instance;
  private volatile List<TaskRunner> tasks = List.of();
  private boolean closed;

  /** It is stopped. */
  LocalConnector(
      ConnectorConfig config, StateKeeper state, RunStateFolder folder, SecretReferences secrets) {
    this.config = config;
    this.state = state;
    this.folder = folder;
    this.secrets = secrets;
  }

  /** With references in place of its secrets. */
  ConnectorConfig config() {
    return config;
  }

  ConnectorStatus status() {
    return new ConnectorStatus(
        Optional.ofNullable(instance)
            .flatMap(ConnectorInstance::failure)
            .orElse(TaskRunner.of(wanted)),
        tasks.stream().map(TaskRunner::status).toList());
  }

  synchronized void reconfigure(ConnectorConfig changed) {
    if (!changed.equals(config)) {
      if (wanted != ConnectorStatus.State.STOPPED) {
        // Refuses an unknown secret while the tasks still run.
        secrets.resolveAll(changed);
      }
      state.putConfig(changed.name(), changed.settings());
      config = changed;
      restart();
    }
  }

  /** Takes running, paused or stopped. */
  synchronized void moveTo(ConnectorStatus.State next) {
    if (next == ConnectorStatus.State.STOPPED) {
      end();
    } else if (tasks.isEmpty()) {
      begin(next);
    } else {
      tasks.forEach(task -> task.setPaused(next == ConnectorStatus.State.PAUSED));
    }
    wanted = next;
  }

  synchronized void restart() {
    end();
    moveTo(wanted);
  }

  synchronized void restartInstance() {
    ConnectorInstance old = instance;
    if (old != null) {
      old.stop();
      instance = new ConnectorInstance(secrets.resolveAll(config), state.offsets());
    }
  }

  /** Lets the tasks begin to stop beside those of other connectors. */
  synchronized void askToStop() {
    tasks.forEach(TaskRunner::askToStop);
  }

  /** Stops it for good. */
  synchronized void close() {
    closed = true;
    moveTo(ConnectorStatus.State.STOPPED);
  }

  private void begin(ConnectorStatus.State first) {
    if (closed) {
      throw new UserException("The run is ending. Try again once it has.");
    }
    ConnectorConfig resolved = secrets.resolveAll(config);
    state.begin();
    ConnectorInstance started = new ConnectorInstance(resolved, state.offsets());
    instance = started;
    List<Map<String, String>> configs =
        started.connector().taskConfigs(Math.max(1, NumberUtils.toInt(config.get("tasks.max"))));
    List<TaskRunner> runners = new ArrayList<>();
    for (Map<String, String> settings : configs) {
      Task task = Utils.newInstance(started.connector().taskClass());
      ConnectorConfig own = new ConnectorConfig(config.name(), settings);
      runners.add(
          task instanceof SinkTask sink
              ? new SinkRunner(
                  sink,
                  own,
                  state,
                  share(own, runners.size(), configs.size()),
                  new DeadLetterFile(folder, own))
              : new SourceRunner((SourceTask) task, own, state));
    }
    runners.forEach(runner -> runner.start(first == ConnectorStatus.State.PAUSED));
    tasks = List.copyOf(runners);
  }

  /** Deals a sink's partitions out to its tasks in turn. */
  private static Predicate<PartitionLog> share(ConnectorConfig sink, int task, int of) {
    Predicate<String> reads = sink.subscription();
    AtomicInteger dealt = new AtomicInteger();
    return partition -> reads.test(partition.id().topic()) && dealt.getAndIncrement() % of == task;
  }

  /** A source that has stopped has its last offset stored, at which its index was closed. */
  private void end() {
    askToStop();
    tasks.forEach(TaskRunner::awaitStop);
    Optional.ofNullable(instance).ifPresent(ConnectorInstance::stop);
    boolean hadSource = !tasks.isEmpty() && !config.isSink();
    instance = null;
    tasks = List.of();
    if (hadSource && !closed) {
      state.save(true);
    }
  }
}
