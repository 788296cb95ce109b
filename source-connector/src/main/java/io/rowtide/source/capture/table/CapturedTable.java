package io.rowtide.source.capture.table;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.metrics.TableMeter;
import io.rowtide.source.capture.offset.PollingState;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.source.settings.SourceSettings;
import org.jspecify.annotations.Nullable;

/** The parts of one table's state while a source runs, which a checkpoint stores together. */
public final class CapturedTable {
  private final TableId id;
  private final TableMeter meter;
  private final TableChain chain;
  private final SnapshotState snapshot;
  private final SentColumns columns;
  private final SentRows rows;
  private final Freshness freshness;
  private final PartitionState partitions;
  private @Nullable PollingState polling;
  private @Nullable TableIndex index;

  public CapturedTable(TableState state, Settings settings, TableMeter meter) {
    id = state.table();
    this.meter = meter;
    chain = new TableChain(SourceSettings.isSinglePartition(settings, id), state);
    snapshot = new SnapshotState(state);
    columns = new SentColumns(state.digests().columns(), new AbsentColumnRules(settings, id));
    if (state.isFresh()) {
      columns.ids().beginLineage();
    }
    rows = new SentRows(state.digests());
    freshness = new Freshness(state);
    partitions = new PartitionState(state.partitions());
    polling = state.polling();
  }

  public TableId id() {
    return id;
  }

  public TableMeter meter() {
    return meter;
  }

  public TableChain chain() {
    return chain;
  }

  public SnapshotState snapshot() {
    return snapshot;
  }

  public SentColumns columns() {
    return columns;
  }

  public SentRows rows() {
    return rows;
  }

  public PartitionState partitions() {
    return partitions;
  }

  public Freshness freshness() {
    return freshness;
  }

  /** Null unless the table is compared. Every change that is emitted must be noted in it. */
  public @Nullable TableIndex index() {
    return index;
  }

  public void setIndex(@Nullable TableIndex index) {
    this.index = index;
  }

  public void setPolling(PollingState polling) {
    this.polling = polling;
  }

  /**
   * Notes that all changes from before this time are out, which holds only with no snapshot due.
   */
  public void caughtUpTo(long micros) {
    if (snapshot.storedCursor() == null && !partitions.owesAny()) {
      // A full refresh shows the table as it was when its read began, before its generation did.
      freshness.caughtUpTo(micros, chain.scope().equals(Scope.SWAP) ? 0 : chain.generation());
    }
  }

  public TableState state() {
    return new TableState(
        id,
        chain.last(),
        chain.seq(),
        chain.generation(),
        snapshot.version(),
        snapshot.fingerprint(),
        snapshot.storedCursor(),
        snapshot.cursorAt(),
        freshness.asOf(),
        new TableState.Digests(
            columns.digest(), snapshot.transforms(), rows.checksum(), rows.writeCounter()),
        freshness.state(),
        polling,
        partitions.state(),
        snapshot.progress());
  }
}
