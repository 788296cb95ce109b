package io.rowtide.sink.apply;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.ledger.ChangeCounts;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.MirrorContents;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.ledger.StreamProgress;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.metrics.PartitionMetrics;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.Writes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mirror's state as one stream's partition last read or committed it. Every write goes through
 * here and expects that state, so none rests on a view that is out of date.
 */
final class MirrorHandle {
  private final MirrorStore whole;
  private final MirrorStore store;
  private final StreamPartition stream;
  private final PartitionMetrics metrics;
  private MirrorState state;

  private MirrorHandle(
      MirrorStore whole,
      MirrorStore store,
      MirrorState state,
      StreamPartition stream,
      PartitionMetrics metrics) {
    this.whole = whole;
    this.store = store;
    this.state = state;
    this.stream = stream;
    this.metrics = metrics;
  }

  /**
   * Claims a mirror for a stream if it is free, and forgets its marks if it has lost its rows.
   * Returns null if the state must be read again.
   */
  static @Nullable MirrorHandle open(
      MirrorStore whole,
      Settings settings,
      TableId mirror,
      StreamPartition stream,
      PartitionMetrics metrics)
      throws StoreException {
    MirrorStore store = whole.forShard(Shard.of(settings, stream));
    MirrorState state = store.open(mirror);
    while (true) {
      new SharedMirrorGuard(whole, settings, stream).check(state);
      MirrorOwnership.refuseRivals(store, state, stream);
      if (state.entryOf(stream).isPresent()) {
        break;
      }
      Outcome claimed = store.commit(state, Writes.of(claim(store, state, stream)));
      if (!(claimed instanceof Outcome.Committed committed)) {
        return null;
      }
      // A mirror that is yet to be made is read again once it has been.
      boolean isNew = state.table() == null && stream.partition() == 0;
      state = isNew ? committed.state() : store.open(mirror);
    }
    if (hasLostRows(state)) {
      store.commit(state, Writes.of(forgetMarks(state)));
      return null;
    }
    return new MirrorHandle(whole, store, state, stream, metrics);
  }

  boolean uses(MirrorStore connection) {
    return whole.equals(connection);
  }

  /** That of the stream's shard, if the mirror is shared. */
  MirrorStore store() {
    return store;
  }

  StreamPartition stream() {
    return stream;
  }

  MirrorState state() {
    return state;
  }

  LedgerEntry entry() {
    return state.entryOf(stream).orElseThrow();
  }

  Outcome commit(LedgerEntry next) throws StoreException {
    return commit(next, null, false);
  }

  /** See {@link Writes}. */
  Outcome commit(LedgerEntry next, @Nullable RowWrites rows, boolean checksRows)
      throws StoreException {
    ChangeCounts added = next.counts().minus(entry().counts());
    Outcome outcome = store.commit(state, new Writes(List.of(next), rows, checksRows));
    if (outcome instanceof Outcome.Committed committed) {
      state = committed.state();
      metrics.committed(next, added);
    }
    return outcome;
  }

  /** Commits what the ledger knows of the transforms, if that is news. */
  Outcome record(TransformState transforms) throws StoreException {
    return transforms.equals(entry().transforms())
        ? new Outcome.Committed(state)
        : commit(entry().next(transforms));
  }

  /**
   * Partition 0's entry always comes first, so the ledger's key decides between rivals. It is
   * touched when another partition joins, so that its task learns that it is not alone.
   */
  private static List<LedgerEntry> claim(
      MirrorStore store, MirrorState state, StreamPartition stream) {
    TableId mirror = store.names().identity(state.id());
    return state
        .entryOf(stream.in(0))
        .map(first -> List.of(first.next().build(), LedgerEntry.first(mirror, stream)))
        .orElseGet(() -> List.of(LedgerEntry.first(mirror, stream.in(0))));
  }

  private static boolean hasLostRows(MirrorState state) {
    return state.table() == null
        ? state.isOwned()
        : state.empty() && state.entries().stream().anyMatch(entry -> entry.contents().hasRows());
  }

  private static List<LedgerEntry> forgetMarks(MirrorState state) {
    List<LedgerEntry> entries = state.entries();
    if (entries.stream().anyMatch(entry -> entry.status().is(LedgerStatus.ORPHANED))) {
      // Whoever drops an orphan has let it go.
      return entries.stream().map(LedgerEntry::released).toList();
    }
    long lastSeq = entries.stream().mapToLong(entry -> entry.progress().seq()).max().orElseThrow();
    TableId source = entries.get(0).stream().table();
    LedgerStatus status =
        LedgerStatus.gap(
            Fault.of(
                FaultKind.GAP,
                source,
                (state.shard().isEmpty()
                        ? "The mirror of %s was dropped or emptied."
                        : "The mirror of %s was dropped, or has lost the rows of this shard.")
                    .formatted(source),
                Remedy.of(RemedyStep.RESNAPSHOT)));
    return entries.stream()
        .map(
            entry ->
                entry
                    .next()
                    .progress(StreamProgress.lostAfter(lastSeq))
                    .contents(MirrorContents.UNKNOWN)
                    .status(status)
                    .readTo(entry.nextOffset())
                    .transforms(entry.transforms().emptied())
                    .build())
        .toList();
  }
}
