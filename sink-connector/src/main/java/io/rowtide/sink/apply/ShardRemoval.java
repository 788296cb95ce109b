package io.rowtide.sink.apply;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.store.Writes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes a shard out of its mirror. The others' rows stay. */
public final class ShardRemoval {
  private ShardRemoval() {}

  /** The shards that have been released, and still have rows in the mirror of another. */
  public static List<String> releasedBeside(MirrorStore store, TableId mirror, Shard other)
      throws StoreException {
    List<String> values = new ArrayList<>();
    for (LedgerEntry each : store.recorded(mirror).entries()) {
      Shard shard = new Shard(other.column(), each.stream().name());
      if (each.status().is(LedgerStatus.RELEASED)
          && !store.forShard(Optional.of(shard)).state(mirror).empty()) {
        values.add(shard.value());
      }
    }
    return values.stream().distinct().toList();
  }

  /** Deletes every row of a shard, old versions too, and releases it. */
  public static Outcome delete(MirrorStore whole, TableId mirror, Shard shard)
      throws StoreException {
    MirrorStore store = whole.forShard(Optional.of(shard));
    MirrorState state = store.open(mirror);
    TargetTable table = state.table();
    if (table != null && !state.empty()) {
      LedgerEntry entry = state.entries().get(0);
      Shape none = new Shape(entry.stream().table(), List.of(), List.of());
      // In this mode, a truncate keeps nothing.
      MirrorSchema schema = MirrorSchema.ofKey(none, WriteMode.MIRROR, List.of(), state.shard());
      WriteStep all = new WriteStep.Truncate(new EventStamp(0, 0, Instant.now().toString()));
      RowWrites rows = new RowWrites(table, schema, List.of(all), false);
      Outcome deleted = store.commit(state, new Writes(List.of(entry.released()), rows, false));
      if (!(deleted instanceof Outcome.Committed committed)) {
        return deleted;
      }
      state = committed.state();
    }
    return store.commit(
        state, Writes.of(state.entries().stream().map(LedgerEntry::released).toList()));
  }
}
