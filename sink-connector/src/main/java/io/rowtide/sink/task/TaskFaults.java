package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A task's present faults, for a connector instance in the same worker. That needs no ledger, so it
 * also serves when the ledger is what is wrong.
 */
final class TaskFaults implements AutoCloseable {
  /** Time enough for a connector instance to restart. */
  private static final Duration UNHEARD_LIMIT = Duration.ofSeconds(30);

  private static final Set<TaskFaults> RUNNING = ConcurrentHashMap.newKeySet();

  /** The connectors whose instance runs in this worker, or has failed in it to show a fault. */
  private static final Set<String> HOSTED = ConcurrentHashMap.newKeySet();

  /** Those of them whose instance still runs, and so can raise another. */
  private static final Set<String> WATCHED = ConcurrentHashMap.newKeySet();

  private final String connector;
  private final Map<String, String> config;
  private final Supplier<Optional<Fault>> overdue;
  private volatile List<ConfirmedFault> faults = List.of();
  private volatile List<ConfirmedFault> unrecorded = List.of();
  private volatile long heardAtNanos = System.nanoTime();

  /** Takes what the task is stuck in, which its own thread cannot tell. */
  TaskFaults(Settings settings, Supplier<Optional<Fault>> overdue) {
    this.overdue = overdue;
    connector = settings.connectSetting("name");
    config = configOf(settings);
    RUNNING.add(this);
  }

  /** The tasks in this worker that have just this config, and not an earlier one. */
  static List<TaskFaults> of(Settings connector) {
    Map<String, String> config = configOf(connector);
    return RUNNING.stream().filter(task -> task.config.equals(config)).toList();
  }

  static void instanceStarted(String connector) {
    HOSTED.add(connector);
    WATCHED.add(connector);
  }

  static void instanceStopped(String connector, boolean showsFault) {
    WATCHED.remove(connector);
    if (!showsFault) {
      HOSTED.remove(connector);
    }
  }

  static boolean isWatched(String connector) {
    return WATCHED.contains(connector);
  }

  /** Takes the present faults, and those of them that the ledger does not have. */
  void set(List<ConfirmedFault> present, List<ConfirmedFault> notInLedger) {
    faults = present;
    unrecorded = notInLedger;
  }

  /** The faults that only this worker knows of, for a caller that will show them. */
  Stream<ConfirmedFault> relay() {
    heardAtNanos = System.nanoTime();
    return Stream.concat(overdue.get().map(ConfirmedFault::now).stream(), unrecorded.stream());
  }

  Stream<Fault> confirmedSince(long nanos) {
    return Stream.concat(
        overdue.get().stream(),
        faults.stream().filter(each -> each.atNanos() - nanos > 0).map(ConfirmedFault::fault));
  }

  /** Whether a fault that only this worker can show has long had nothing to show it. */
  boolean isUnheard(boolean hasSuchFault) {
    if (!hasSuchFault || HOSTED.contains(connector)) {
      heardAtNanos = System.nanoTime();
    }
    return System.nanoTime() - heardAtNanos > UNHEARD_LIMIT.toNanos();
  }

  @Override
  public void close() {
    RUNNING.remove(this);
  }

  private static Map<String, String> configOf(Settings settings) {
    Map<String, String> all = new HashMap<>(settings.withPrefix(""));
    all.remove("task.class");
    return all;
  }
}
