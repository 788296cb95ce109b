package io.rowtide.sink.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MemoryStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.tests.fixture.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a connector instance learns of its tasks' faults, wherever they run. */
class SinkFaultsTest {
  private static final TableId TABLE = new TableId("public", "notes");
  private static final StreamPartition STREAM =
      new StreamPartition(StreamPartition.SOLE, TABLE, "t", 0);
  private static final Fault FAULT = Fault.of(FaultKind.DRIFT, TABLE, "It does not fit.");

  private final MemoryStore store = new MemoryStore();

  @Test
  void onlyAFaultThatItsOwnTaskHasConfirmedSinceItBeganIsRaised() throws StoreException {
    hold("ours");
    try (SinkFaults faults = new SinkFaults(settings("ours"), () -> store)) {
      assertThat(faults.readTarget()).isEmpty();
      hold("another");
      assertThat(faults.readTarget()).isEmpty();

      long heldAtMs = System.currentTimeMillis();
      Wait.until("the clock to move", () -> System.currentTimeMillis() > heldAtMs);
      hold("ours");
      assertThat(faults.readTarget()).containsExactly(FAULT);
    }
  }

  @Test
  void anOutageIsRaisedOnceItIsOverdue() {
    StoreFactory down =
        () -> {
          throw new StoreException(StoreException.Reason.OUTAGE, "The server is down.");
        };
    try (SinkFaults patient = new SinkFaults(settings("patient"), down);
        SinkFaults hasty =
            new SinkFaults(new Settings(SinkSettings.ALL, Map.of("retry.timeout.ms", "0")), down)) {
      assertThat(patient.readTarget()).isEmpty();
      assertThat(hasty.readTarget()).map(Fault::kind).containsExactly(FaultKind.OUTAGE);
    }
  }

  @Test
  void aTaskInTheSameWorkerIsAskedOnlyIfItHasThePresentConfig() {
    Settings changed =
        new Settings(SinkSettings.ALL, Map.of("name", "ours", "gaps.allowed", "true"));
    try (TaskFaults task = new TaskFaults(settings("ours"), Optional::empty);
        SinkFaults same = new SinkFaults(settings("ours"), () -> store);
        SinkFaults other = new SinkFaults(changed, () -> store)) {
      task.set(List.of(ConfirmedFault.now(FAULT)), List.of());

      assertThat(same.find()).containsExactly(FAULT);
      assertThat(other.find()).isEmpty();
      try (SinkFaults restarted = new SinkFaults(settings("ours"), () -> store)) {
        assertThat(restarted.find()).isEmpty();
      }
    }
  }

  @Test
  void aStuckStatementIsRelayedOnlyFromAWorkerThatHasNoInstance() {
    List<Fault> raised = new ArrayList<>();
    try (TaskFaults task = new TaskFaults(settings("stuck"), () -> Optional.of(FAULT));
        FaultRelay relay = new FaultRelay(settings("stuck"), raised::addAll)) {
      try (SinkFaults instance = new SinkFaults(settings("stuck"), () -> store)) {
        relay.look();
        assertThat(raised).isEmpty();
        assertThat(instance.find()).containsExactly(FAULT);
      }
      Wait.until(
          "the fault to be relayed",
          () -> {
            relay.look();
            return !raised.isEmpty();
          });
      relay.look();
      assertThat(raised).containsExactly(FAULT);
      assertThat(task.isUnheard(true)).isFalse();
    }
  }

  @Test
  void aFaultThatTheLedgerHasIsLeftToTheInstance() {
    List<Fault> raised = new ArrayList<>();
    List<ConfirmedFault> faults = List.of(ConfirmedFault.now(FAULT));
    try (TaskFaults task = new TaskFaults(settings("remote"), Optional::empty);
        FaultRelay relay = new FaultRelay(settings("remote"), raised::addAll)) {
      task.set(faults, List.of());
      relay.look();
      assertThat(raised).isEmpty();
      task.set(faults, faults);
      relay.look();
      assertThat(raised).containsExactly(FAULT);
    }
  }

  private void hold(String sink) throws StoreException {
    new FaultEntries(settings(sink)).record(store, STREAM, "t", LedgerStatus.blocked(FAULT));
  }

  private static Settings settings(String sink) {
    return new Settings(SinkSettings.ALL, Map.of("name", sink));
  }
}
