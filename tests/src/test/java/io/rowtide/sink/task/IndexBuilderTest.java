package io.rowtide.sink.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.IndexStore;
import io.rowtide.sink.store.MemoryStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.Writes;
import io.rowtide.tests.fixture.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the ledger tells of indexes that cannot be built. */
class IndexBuilderTest {
  private static final TableId SOURCE = new TableId("public", "notes");
  private static final TableId MIRROR = new TableId("memory", "notes");

  private final MemoryStore store = new MemoryStore();
  private final FakeIndexes indexes = new FakeIndexes();

  private static final class FakeIndexes implements IndexStore {
    volatile StoreException failure;
    volatile IndexPlan built;

    @Override
    public boolean canIndex(List<String> types) {
      return true;
    }

    @Override
    public List<String> statements(IndexPlan plan) {
      return List.of();
    }

    @Override
    public boolean isDone(IndexPlan plan) {
      return plan.equals(built);
    }

    @Override
    public boolean apply(IndexPlan plan, Duration lockWait) throws StoreException {
      if (failure != null) {
        throw failure;
      }
      built = plan;
      return true;
    }
  }

  @BeforeEach
  void fillMirror() throws StoreException {
    store.indexes = Optional.of(indexes);
    store.tables.put(
        MIRROR,
        new TargetTable(
            MIRROR, Map.of("note", new TargetTable.Column("text", "", false)), List.of()));
    LedgerEntry entry =
        LedgerEntry.first(MIRROR, new StreamPartition(StreamPartition.SOLE, SOURCE, "t", 0))
            .next()
            .contents(new MirrorContents(true, "mirror", false, 0, 0, 0, 0, 0, 0))
            .status(null)
            .build();
    store.commit(store.state(MIRROR), Writes.of(List.of(entry)));
  }

  @Test
  void anUnknownColumnIsAWarningUntilTheConfigIsCorrected() {
    runUntil("ntoe, note", mirror -> mirror.warning().isPresent() && indexes.built != null);
    assertThat(mirror().warning().orElseThrow().cause()).contains("no column ntoe");
    assertThat(mirror().status().state()).isEqualTo("streaming");
    assertThat(indexes.built.indexes().values()).contains(Map.of("note", "text"));

    runUntil("note", mirror -> mirror.warning().isEmpty());
  }

  @Test
  void aRefusedBuildIsAWarningUntilOneSucceeds() {
    indexes.failure = new StoreException(StoreException.Reason.REFUSED, "must be owner.");
    runUntil("note", mirror -> mirror.warning().isPresent());
    assertThat(mirror().warning().orElseThrow().cause()).contains("memory.notes", "must be owner");
    assertThat(mirror().fault()).isEmpty();

    indexes.failure = null;
    runUntil("note", mirror -> mirror.warning().isEmpty());
    assertThat(indexes.built).isNotNull();
  }

  /** Starts a task with these indexes, and audits the ledger as that would. */
  private void runUntil(String declared, Predicate<LedgerSummary> condition) {
    Settings settings =
        new Settings(SinkSettings.ALL, Map.of("table.public.notes.indexes", declared));
    try (IndexBuilder builder = new IndexBuilder(settings, () -> store)) {
      Wait.until(
          "the ledger to tell of " + declared,
          () -> {
            builder.follow(store, store.state(MIRROR).entries().get(0), store.ledger(null));
            return condition.test(mirror());
          });
    }
  }

  private LedgerSummary mirror() {
    FaultEntries faults = new FaultEntries(new Settings(SinkSettings.ALL, Map.of()));
    return LedgerSummary.of(
            store.state(MIRROR).entries(),
            store.ledger(null).stream().filter(faults::isWarning).toList())
        .get(0);
  }
}
