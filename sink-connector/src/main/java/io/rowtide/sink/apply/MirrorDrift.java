package io.rowtide.sink.apply;

import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.drift.DriftContext;
import io.rowtide.sink.apply.drift.DriftPlanner;
import io.rowtide.sink.apply.drift.MirrorPlanner;
import io.rowtide.sink.apply.drift.ShardPlanner;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import java.util.List;

/** How a mirror differs from a shape. The sink and its previews both plan from here. */
record MirrorDrift(
    MirrorStore store, MirrorState state, DriftContext context, Shape shape, Settings settings) {

  /** Blocks if the sink may not write the mirror, whatever its columns are. */
  MirrorPlanner forWriting() throws StoreException {
    if (state.isForeign()) {
      throw MirrorOwnership.foreign(store, state.id(), shape.table());
    }
    MirrorPlanner planner = forReading();
    TargetTable table = planner.table();
    if (table != null) {
      store.check(table, planner.schema(), state.shape(context.version()).isEmpty());
    }
    return planner;
  }

  MirrorPlanner forReading() throws StoreException {
    if (state.shard().isPresent()) {
      return new ShardPlanner(store, state, context, shape, settings);
    }
    return new DriftPlanner(
        store.names(), store.types(), store::statements, state, context, shape, settings);
  }

  /** The last shape's columns, and the dropped ones that are kept under a name now excluded. */
  List<SchemaColumn> mayBeHidden() {
    return state.recorded(context.version()).stream()
        .filter(column -> !column.dropped() || isExcluded(column.sourceName()))
        .toList();
  }

  private boolean isExcluded(String name) {
    return context.labels().entrySet().stream()
        .filter(label -> label.getValue().equals(MaskHeader.EXCLUDED))
        .anyMatch(label -> label.getKey().equalsIgnoreCase(name));
  }
}
