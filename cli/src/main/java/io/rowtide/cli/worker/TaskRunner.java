package io.rowtide.cli.worker;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.rest.ConnectorStatus;
import java.time.Duration;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task on a thread of its own, with the state that Connect would show for it. */
abstract class TaskRunner {
  private static final Logger log = LoggerFactory.getLogger(TaskRunner.class);

  /** A task that takes longer is stuck in a statement, and is left to end by itself. */
  private static final Duration STOP_LIMIT = Duration.ofSeconds(30);

  protected final ConnectorConfig config;
  protected final StateKeeper state;
  private final Thread thread;
  private volatile ConnectorStatus.Instance status = of(ConnectorStatus.State.UNASSIGNED);
  private volatile boolean paused;
  private volatile boolean stopping;

  /** The config's secrets must be resolved. */
  TaskRunner(ConnectorConfig config, StateKeeper state) {
    this.config = config;
    this.state = state;
    thread = new Thread(this::run, config.name());
    thread.setDaemon(true);
  }

  /** Starts the task, drives it until {@link #isStopping}, and stops it. */
  protected abstract void work() throws InterruptedException;

  /** Cuts short a wait that the signal does not reach. */
  protected void wake(Thread own) {}

  static ConnectorStatus.Instance of(ConnectorStatus.State state) {
    return new ConnectorStatus.Instance(state, null);
  }

  static ConnectorStatus.Instance failed(Throwable failure) {
    return new ConnectorStatus.Instance(ConnectorStatus.State.FAILED, Utils.stackTrace(failure));
  }

  final void start(boolean startsPaused) {
    paused = startsPaused;
    thread.start();
  }

  final ConnectorStatus.Instance status() {
    return status;
  }

  final void setPaused(boolean wanted) {
    paused = wanted;
    state.signal().raise();
  }

  final void askToStop() {
    stopping = true;
    state.signal().raise();
    wake(thread);
  }

  final void awaitStop() {
    try {
      thread.join(STOP_LIMIT.toMillis());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  protected final boolean isStopping() {
    return stopping;
  }

  /** Takes up a pause or its end, between two steps. Returns whether the task is paused. */
  protected final boolean followPause() {
    boolean now = paused;
    status = of(now ? ConnectorStatus.State.PAUSED : ConnectorStatus.State.RUNNING);
    return now;
  }

  /** Whether the task is to stop, pause or resume. */
  protected final boolean hasOrders() {
    return stopping || paused != (status.state() == ConnectorStatus.State.PAUSED);
  }

  private void run() {
    try {
      work();
      status = of(ConnectorStatus.State.UNASSIGNED);
    } catch (InterruptedException | RuntimeException | Error failure) {
      log.error("A task of {} has failed.", config.name(), failure);
      status = failed(failure);
    }
  }
}
