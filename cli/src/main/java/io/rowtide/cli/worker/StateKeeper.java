package io.rowtide.cli.worker;

import io.rowtide.cli.topic.LocalTopics;
import io.rowtide.cli.topic.PartitionLog;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.rest.ConnectorOffset;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the state folder up to date, on a thread of its own. It writes the records that a sink is
 * slow to commit, then the offsets that are safe, and then deletes the records that were applied.
 */
final class StateKeeper implements AutoCloseable {
  /** How long a record may wait in memory, and so keep its source's offset from being stored. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final Duration SHORTEST_REST = Duration.ofMillis(20);
  private static final Duration LONGEST_REST = Duration.ofMillis(500);
  private static final Duration EXACT_TRIM_INTERVAL = Duration.ofMinutes(1);

  /** The rest between writings is this part of the run's age, so a short run waits little. */
  private static final int RESTS_PER_AGE = 50;

  private final RunStateFolder folder;
  private final Duration patience;
  private final ChangeSignal signal = new ChangeSignal();
  private final ChangeSignal settled = new ChangeSignal();
  private final long floor;
  private final LocalTopics topics;
  private final SourceOffsets offsets;
  private final Map<String, Map<String, String>> configs;
  private final long beganNanos = System.nanoTime();
  private final Thread thread = new Thread(this::keep, "rowtide-state");
  private WorkerState written;
  private boolean running;
  private long trimmedNanos = beganNanos;
  private long seenSettled;
  private volatile boolean closed;
  private volatile @Nullable RuntimeException failure;

  StateKeeper(RunStateFolder folder) {
    this(folder, PATIENCE);
  }

  StateKeeper(RunStateFolder folder, Duration patience) {
    this.patience = patience;
    this.folder = folder;
    try {
      KafkaStateImport.run(folder);
      written = WorkerState.read(folder.state());
      floor = written.nextFloor();
      topics = new LocalTopics(folder.topics(), written.partitions(), floor);
      topics.deleteStrayFiles();
    } catch (IOException e) {
      throw folder.unusable(e);
    }
    offsets = new SourceOffsets(written.offsets());
    configs = new TreeMap<>(written.configs());
    thread.setDaemon(true);
  }

  LocalTopics topics() {
    return topics;
  }

  SourceOffsets offsets() {
    return offsets;
  }

  /** It is raised when records come or go, and when a task is to do something else. */
  ChangeSignal signal() {
    return signal;
  }

  synchronized Map<String, Map<String, String>> configs() {
    return Map.copyOf(configs);
  }

  /** A null config removes the connector's. */
  synchronized void putConfig(String connector, @Nullable Map<String, String> config) {
    configs.compute(connector, (name, old) -> config);
    save(false);
  }

  /** To be called before any task starts. */
  synchronized void begin() {
    if (!running) {
      running = true;
      save(false);
      thread.start();
    }
  }

  /** Returns early once offsets have been written since the last call, and no record waits. */
  void awaitSettled(Duration limit) {
    settled.await(limit, () -> settled.count() > seenSettled);
    seenSettled = settled.count();
  }

  void throwAnyFailure() {
    RuntimeException thrown = failure;
    if (thrown != null) {
      throw thrown;
    }
  }

  /** Writes what has changed. With {@code everything}, no offset is left waiting. */
  synchronized void save(boolean everything) {
    try {
      for (PartitionLog partition : topics.partitions()) {
        if (everything || partition.isBehind(patience)) {
          partition.spill();
        }
      }
      // Offsets first: the partitions are then at least as far as those need.
      Map<String, List<ConnectorOffset>> safe = offsets.safe();
      WorkerState state =
          new WorkerState(WorkerState.VERSION, running, floor, configs(), safe, topics.stored());
      boolean changed = !state.equals(written);
      if (changed) {
        state.write(folder.state());
        written = state;
      }
      offsets.publish(safe);
      boolean exactly = closed || System.nanoTime() - trimmedNanos > EXACT_TRIM_INTERVAL.toNanos();
      trimmedNanos = exactly ? System.nanoTime() : trimmedNanos;
      topics.trim(state.partitions(), exactly);
      if (changed) {
        signal.raise();
      }
      if (changed && topics.memoryBytes() == 0) {
        settled.raise();
      }
    } catch (IOException e) {
      throw fail(folder.unusable(e));
    }
  }

  private RuntimeException fail(RuntimeException cause) {
    failure = cause;
    settled.raise();
    return cause;
  }

  private void keep() {
    try {
      while (!closed) {
        long seen = signal.count();
        saveUnlessClosed();
        long restNanos = (System.nanoTime() - beganNanos) / RESTS_PER_AGE;
        LockSupport.parkNanos(
            topics.isFull()
                ? SHORTEST_REST.toNanos()
                : Math.max(SHORTEST_REST.toNanos(), Math.min(restNanos, LONGEST_REST.toNanos())));
        signal.await(LONGEST_REST, () -> signal.count() > seen);
      }
    } catch (RuntimeException | Error unforeseen) {
      fail(new IllegalStateException(UserException.describe(unforeseen), unforeseen));
    }
  }

  private synchronized void saveUnlessClosed() {
    if (!closed) {
      save(false);
    }
  }

  /** The tasks must have stopped. */
  @Override
  public synchronized void close() {
    closed = true;
    if (running) {
      running = false;
      save(true);
    }
    signal.raise();
  }
}
