package io.rowtide.sink.task;

import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.SinkSettings;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One stream's fault over time: when to try again, and when a person must be told. */
final class HeldTable {
  private static final Logger log = LoggerFactory.getLogger(HeldTable.class);

  private static final long FIRST_DELAY_MS = 250;
  private static final long LONGEST_DELAY_MS = 10_000;

  private final Settings settings;
  private final long sinceMs = System.currentTimeMillis();
  private long delayMs = FIRST_DELAY_MS;
  private long dueMs = sinceMs + delayMs;
  private StreamFault present;

  /** Empty while the fault may yet pass by itself. */
  private Optional<ConfirmedFault> shown = Optional.empty();

  /** Why the ledger has refused the fault, if it has. */
  private Optional<String> unrecorded = Optional.empty();

  private boolean inLedger;

  HeldTable(StreamFault fault, Settings settings) {
    present = fault;
    this.settings = settings;
  }

  StreamFault present() {
    return present;
  }

  void follow(StreamFault fault) {
    present = fault;
  }

  long dueMs() {
    return dueMs;
  }

  Optional<ConfirmedFault> shown() {
    return shown;
  }

  Optional<String> unrecorded() {
    return unrecorded;
  }

  /** Whether the ledger took the fault when that was last confirmed. */
  boolean isInLedger() {
    return inLedger;
  }

  /** An outage or a wait never does. */
  boolean failsTask() {
    return !passesByItself()
        && settings.get(BlockAction.SETTING, present.stream().table()) == BlockAction.FAIL;
  }

  /** Notes that the fault is there now, logs it if it is news, and returns whether it is shown. */
  boolean confirm() {
    Fault fault = present.fault();
    if (shown.isEmpty() && System.currentTimeMillis() - sinceMs < patience().toMillis()) {
      return false;
    }
    // The words of an outage can differ at each try.
    boolean known =
        shown
            .map(ConfirmedFault::fault)
            .filter(
                old ->
                    old.equals(fault)
                        || (old.kind() == FaultKind.OUTAGE && old.kind() == fault.kind()))
            .isPresent();
    if (!known && !failsTask()) {
      log.error("{} is held, and the other tables go on. {}", name(), fault.message());
    }
    shown = Optional.of(ConfirmedFault.now(fault));
    inLedger = false;
    return true;
  }

  void recorded(Optional<String> refusal) {
    if (refusal.isPresent() && unrecorded.isEmpty()) {
      log.warn("The ledger cannot record that {} is held: {}", name(), refusal.get());
    }
    unrecorded = refusal;
    inLedger = refusal.isEmpty();
  }

  void postpone() {
    delayMs = Math.min(LONGEST_DELAY_MS, 2 * delayMs);
    dueMs = System.currentTimeMillis() + delayMs;
  }

  String name() {
    StreamPartition stream = present.stream();
    return stream.table().name().equals(stream.topic())
        ? "Topic " + stream.topic()
        : stream.table().toString();
  }

  private boolean passesByItself() {
    FaultKind kind = present.fault().kind();
    return kind == FaultKind.OUTAGE || kind == FaultKind.LONG_WAIT;
  }

  /** A lock is given up in time, and a table's other partitions catch up. */
  private Duration patience() {
    if (passesByItself()) {
      return settings.get(Retry.TIMEOUT);
    }
    boolean awaitsOthers = present.fault().kind() == FaultKind.GAP && present.blocked() != null;
    return awaitsOthers && !failsTask() ? settings.get(SinkSettings.GAP_WAIT) : Duration.ZERO;
  }
}
