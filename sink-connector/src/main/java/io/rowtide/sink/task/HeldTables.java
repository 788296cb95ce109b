package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tries a task's held tables again, and tells the ledger and the connector of them. It runs on the
 * task's thread, while the writer rests.
 */
final class HeldTables implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HeldTables.class);

  /** After so long, the tables that are due wait for another turn. */
  private static final long TURN_MS = 200;

  /** The other tables have so many times as long as a turn took, before the next. */
  private static final int REST_FACTOR = 4;

  private final Settings settings;
  private final StoreConnection target;
  private final PausedPartitions paused;
  private final FaultEntries ledger;
  private final TaskFaults published;
  private final boolean embedded;
  private final Map<StreamPartition, HeldTable> held = new LinkedHashMap<>();
  private long restUntilMs;

  HeldTables(Settings settings, StoreConnection target, PausedPartitions paused, boolean embedded) {
    this.settings = settings;
    this.target = target;
    this.paused = paused;
    this.embedded = embedded;
    ledger = new FaultEntries(settings);
    published = new TaskFaults(settings, target::overdue);
  }

  /** How long until a table is due to be tried again. */
  long delayMs(long nowMs) {
    long dueMs = held.values().stream().mapToLong(HeldTable::dueMs).min().orElse(Long.MAX_VALUE);
    return Math.max(1, Math.max(dueMs, restUntilMs) - nowMs);
  }

  /** Takes up new faults, and forgets those that are over. */
  void follow(Collection<PartitionBuffer> partitions) {
    Set<StreamPartition> over = new HashSet<>(held.keySet());
    for (PartitionBuffer partition : partitions) {
      for (StreamFault fault : partition.faults()) {
        over.remove(fault.stream());
        HeldTable known = held.get(fault.stream());
        if (known == null) {
          hold(fault);
        } else {
          known.follow(fault);
        }
      }
    }
    held.keySet().removeAll(over);
    for (PartitionBuffer partition : partitions) {
      partition.metrics().blocked(!held.isEmpty() && showsBlock(partition));
    }
    publish();
  }

  /** Gives those that are due another try. Returns whether any has gone on. */
  boolean retry(long nowMs) {
    if (held.isEmpty() || delayMs(nowMs) > 1 || failTask()) {
      return false;
    }
    List<HeldTable> due =
        held.values().stream()
            .filter(table -> table.dueMs() <= nowMs + 1)
            .sorted(Comparator.comparingLong(HeldTable::dueMs))
            .toList();
    if (target.isDown() || paused.isTaskPaused()) {
      due.forEach(HeldTable::postpone);
      return false;
    }
    long beganMs = System.currentTimeMillis();
    boolean released = false;
    for (HeldTable table : due) {
      if (!target.isDown() && System.currentTimeMillis() - beganMs < TURN_MS) {
        released |= retry(table);
      }
    }
    long endedMs = System.currentTimeMillis();
    restUntilMs = released ? 0 : endedMs + REST_FACTOR * (endedMs - beganMs);
    return released;
  }

  /** Whether a fault is to fail the task, once the other tables have had their turn. */
  boolean failTask() {
    return held.values().stream().anyMatch(HeldTable::failsTask);
  }

  /** Also throws a fault that Connect's status could not show in any other way. */
  void throwAnyFailure() {
    if (failTask()) {
      throw failure(faultsOf(HeldTable::failsTask), "");
    }
    List<Fault> notInLedger =
        faultsOf(
            table -> table.shown().isPresent() && (embedded || table.unrecorded().isPresent()));
    target.fault().filter(outage -> embedded).ifPresent(outage -> notInLedger.add(outage.fault()));
    if (published.isUnheard(!notInLedger.isEmpty() && !paused.isTaskPaused())) {
      throw failure(
          notInLedger,
          "The task fails because its connector runs on another worker, and cannot learn of this from the ledger. ");
    }
  }

  @Override
  public void close() {
    published.close();
  }

  private List<Fault> faultsOf(Predicate<HeldTable> chosen) {
    return held.values().stream()
        .filter(chosen)
        .map(table -> table.present().fault())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private void hold(StreamFault fault) {
    HeldTable table = new HeldTable(fault, settings);
    held.put(fault.stream(), table);
    if (!confirm(table)) {
      log.warn("{} waits, and the other tables go on. {}", table.name(), fault.fault().cause());
    }
  }

  private boolean retry(HeldTable table) {
    StreamApplier applier = table.present().blocked();
    if (applier != null) {
      target.retry(applier);
      if (!applier.buffer().isBlocked()) {
        release(table);
        return true;
      }
      StreamFault.of(applier).ifPresent(table::follow);
    }
    table.postpone();
    if (!target.isDown()) {
      confirm(table);
    }
    return false;
  }

  private void release(HeldTable table) {
    StreamFault old = table.present();
    held.remove(old.stream());
    log.info("{} is no longer held.", table.name());
    try {
      target.use(store -> ledger.clear(store, old.stream(), old.routedTopic()));
    } catch (StoreException failure) {
      log.debug("The next audit will clear the ledger's entry: {}", failure.getMessage());
    }
  }

  /** Returns whether the fault is shown. */
  private boolean confirm(HeldTable table) {
    StreamFault fault = table.present();
    boolean shown = table.confirm();
    try {
      if (shown && !target.isDown()) {
        target.use(
            store -> ledger.record(store, fault.stream(), fault.routedTopic(), fault.status()));
        table.recorded(Optional.empty());
      }
    } catch (StoreException failure) {
      if (!failure.isTransient()) {
        table.recorded(Optional.of(failure.getMessage()));
      }
    } catch (TableBlockedException unusable) {
      table.recorded(Optional.of(unusable.fault().cause()));
    }
    return shown;
  }

  private boolean showsBlock(PartitionBuffer partition) {
    return partition.faults().stream()
        .anyMatch(
            fault ->
                !fault.isGap()
                    && Objects.requireNonNull(held.get(fault.stream())).shown().isPresent());
  }

  private void publish() {
    List<ConfirmedFault> shown = new ArrayList<>();
    target.fault().ifPresent(shown::add);
    List<ConfirmedFault> notInLedger = new ArrayList<>(shown);
    for (HeldTable table : held.values()) {
      if (!table.failsTask()) {
        table.shown().ifPresent(shown::add);
        table.shown().filter(fault -> embedded || !table.isInLedger()).ifPresent(notInLedger::add);
      }
    }
    published.set(shown, notInLedger);
  }

  private static TableBlockedException failure(List<Fault> faults, String why) {
    return new TableBlockedException(
        faults, why + "Once that is put right, restart the task; nothing is lost.");
  }
}
