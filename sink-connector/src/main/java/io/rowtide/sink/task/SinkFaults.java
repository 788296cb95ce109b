package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for a connector instance, the faults that its tasks have confirmed since it began. An
 * older one may have been cured by whatever restarted the instance. Tasks in the same worker are
 * asked directly, and the target is read only if some run elsewhere.
 */
public final class SinkFaults implements AutoCloseable {
  /** How often to call {@link #find}. */
  public static final Duration INTERVAL = Duration.ofMillis(500);

  /** By then the tasks have started, and those of an earlier config have stopped. */
  private static final Duration FIRST_READING = Duration.ofSeconds(5);

  private static final Duration BETWEEN_READINGS = Duration.ofSeconds(10);

  private final Settings settings;
  private final StoreFactory stores;
  private final String name;
  private final int tasks;
  private final TargetOutage outage;
  private final long beganNanos = System.nanoTime();
  private long readAtNanos = beganNanos + FIRST_READING.toNanos();

  /** The holds of the last reading. Workers' clocks differ, so a new one is told by its change. */
  private @Nullable Set<LedgerStatus.Hold> earlier;

  private volatile boolean found;

  public SinkFaults(Settings settings, StoreFactory stores) {
    this.settings = settings;
    this.stores = stores;
    name = settings.connectSetting("name");
    String most = settings.connectSetting("tasks.max");
    tasks = most.isEmpty() ? 1 : Integer.parseInt(most);
    outage = new TargetOutage(settings);
    TaskFaults.instanceStarted(name);
  }

  public List<Fault> find() {
    List<TaskFaults> local = TaskFaults.of(settings);
    List<Fault> faults =
        local.stream().flatMap(task -> task.confirmedSince(beganNanos)).distinct().toList();
    if (faults.isEmpty()
        && local.size() < tasks
        && !stores.isEmbedded()
        && System.nanoTime() - readAtNanos >= 0) {
      faults = readTarget();
      readAtNanos = System.nanoTime() + BETWEEN_READINGS.toNanos();
    }
    found |= !faults.isEmpty();
    return faults;
  }

  /** Connect stops an instance that has raised a fault, and goes on showing that fault. */
  @Override
  public void close() {
    TaskFaults.instanceStopped(name, found);
  }

  /** No task can record an outage, so the instance must meet it too. */
  List<Fault> readTarget() {
    Set<LedgerEntry> entries;
    try (MirrorStore store = stores.connect()) {
      store.checkWritable();
      entries = LedgerCheck.readLedgers(store, settings);
    } catch (StoreException failure) {
      outage.failed("use the target", failure);
      return outage.fault().map(ConfirmedFault::fault).stream().toList();
    }
    outage.end();
    Set<LedgerStatus.Hold> holds = new HashSet<>();
    Set<Fault> faults = new LinkedHashSet<>();
    for (LedgerEntry entry : entries) {
      LedgerStatus.Hold hold = entry.status().hold();
      if (hold != null && hold.sink().equals(name)) {
        holds.add(hold);
        if (earlier != null && !earlier.contains(hold)) {
          entry.status().fault().ifPresent(faults::add);
        }
      }
    }
    earlier = holds;
    return List.copyOf(faults);
  }
}
