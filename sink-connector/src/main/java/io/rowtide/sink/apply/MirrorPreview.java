package io.rowtide.sink.apply;

import io.rowtide.core.change.Shape;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.drift.DriftContext;
import io.rowtide.sink.apply.drift.MirrorPlanner;
import io.rowtide.sink.apply.index.DeclaredIndexes;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.List;

/** What the sink would make of a mirror, found without claiming or changing it. */
public final class MirrorPreview {
  private final InspectableStore whole;
  private final InspectableStore store;
  private final MirrorState state;
  private final StreamPartition stream;
  private final Shape shape;
  private final Settings settings;

  public MirrorPreview(InspectableStore whole, Settings settings, Shape shape, String topic)
      throws StoreException {
    this.whole = whole;
    store = whole.forShard(Shard.of(settings, shape.table(), topic));
    this.settings = settings;
    this.shape = shape;
    stream =
        Shard.named(settings, new StreamPartition(StreamPartition.SOLE, shape.table(), topic, 0));
    state = store.state(MirrorOwnership.mirrorOf(store, settings, shape.table(), topic));
  }

  public List<String> ddl() throws StoreException {
    try {
      return statements();
    } catch (TableBlockedException obstacle) {
      throw new TableBlockedException(store.reword(obstacle.fault()));
    }
  }

  /** Refuses a table of somebody else's, whatever the source's columns and the write mode are. */
  public void refuseForeignTable() {
    if (!state.isForeign() || state.shard().isPresent()) {
      return;
    }
    Fault fault = MirrorOwnership.foreign(store, state.id(), shape.table()).fault();
    // A table is handed over through its ledger entry, which only a sink that has run can have
    // made.
    List<Remedy> remedies =
        state.entries().isEmpty()
            ? List.of(
                fault.remedies().get(0),
                Remedy.when("Only if it is a copy", RemedyStep.manual("empty or drop that table")))
            : fault.remedies();
    throw new TableBlockedException(
        store.reword(new Fault(fault.kind(), fault.table(), fault.cause(), remedies)));
  }

  private List<String> statements() throws StoreException {
    new SharedMirrorGuard(whole, settings, stream).check(state);
    MirrorOwnership.refuseRivals(store, state, stream);
    WriteModeGuard mode =
        new WriteModeGuard(state, stream, settings.get(SinkSettings.WRITE_MODE, shape.table()));
    mode.refuseRowsOfAnotherMode();
    // Rowtide's sources send a shape with no key only as a full refresh.
    mode.requireKey(shape, true);
    MirrorPlanner drift = drift().forWriting();
    List<String> statements = new ArrayList<>(drift.preview());
    IndexPlan wanted = DeclaredIndexes.of(store, settings, state, drift.schema()).require();
    if (store.indexes().isPresent()) {
      statements.addAll(store.indexes().get().statements(wanted));
    }
    return statements.stream().distinct().toList();
  }

  public MirrorRows rows() throws StoreException {
    new SharedMirrorGuard(whole, settings, stream).check(state);
    MirrorPlanner drift = drift().forReading();
    TargetTable table = drift.table();
    if (table == null) {
      throw new TableBlockedException(
          FaultKind.UNUSABLE_MIRROR,
          shape.table(),
          "The mirror %s does not exist.".formatted(state.id()),
          Remedy.of(RemedyStep.manual("run the sink until it has made it, or correct its name")));
    }
    return store.read(table, drift.schema(), state.empty());
  }

  private MirrorDrift drift() {
    return new MirrorDrift(store, state, DriftContext.at(state.lastVersion()), shape, settings);
  }
}
