package io.rowtide.source.method.log;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.capture.emit.Emitter;
import io.rowtide.source.capture.hold.TableHolds;
import io.rowtide.source.capture.loop.CapturedTables;
import io.rowtide.source.capture.snapshot.ScanRunner;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.catalog.ColumnEdit;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.partition.PartitionDdl;
import io.rowtide.source.read.TableFaultException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Emits the log's changes in batches. Anything else that the log shows ends the open batch first,
 * and so takes effect at its own place. A held table's changes pass.
 */
final class LogChangeEmitter implements LogListener {
  /** Checks the catalog, out of turn. */
  interface CatalogRecheck {
    void run() throws SQLException;
  }

  private final LogSource source;
  private final CapturedTables tables;
  private final Emitter emitter;
  private final ScanRunner scans;
  private final LogScans logScans;
  private final ComparisonScheduler comparisons;
  private final PartitionScheduler partitions;
  private final CatalogRecheck recheck;
  private final LogBatcher batcher;

  /** The last logged shape of each table that the guard has allowed. */
  private final Map<CapturedTable, Shape> allowed = new HashMap<>();

  private long readUpTo;

  LogChangeEmitter(
      LogSource source,
      CapturedTables tables,
      ScanRunner scans,
      LogScans logScans,
      ComparisonScheduler comparisons,
      PartitionScheduler partitions,
      CatalogRecheck recheck) {
    this.source = source;
    this.tables = tables;
    emitter = tables.emitter();
    batcher = new LogBatcher(emitter, this::emitLogged);
    this.scans = scans;
    this.logScans = logScans;
    this.comparisons = comparisons;
    this.partitions = partitions;
    this.recheck = recheck;
  }

  /** About how much has been emitted since the last flush, the open batch included. */
  long pendingBytes() {
    return emitter.pendingBytes() + batcher.bytes();
  }

  void endBatch() {
    batcher.endBatch();
  }

  /** Takes each check of the catalog, after which the guard may judge a shape otherwise. */
  void forgetShapes() {
    allowed.clear();
  }

  /** The time before which the stream has no more changes; zero until one is known. */
  long readUpTo() {
    return readUpTo;
  }

  void setReadUpTo(long micros) {
    readUpTo = micros;
  }

  @Override
  public void changed(Change change, long log, long ordinal) {
    batcher.add(change, new Position(emitter.checkpoint().lineage(), log, ordinal, 0));
  }

  @SuppressWarnings("ReferenceEquality") // Spares most batches the guard's check.
  private void emitLogged(TableBatch batch, List<Position> positions) {
    CapturedTable table = tables.get(batch.shape().table());
    if (table.snapshot().isHeld()) {
      return;
    } else if (allowed.get(table) != batch.shape()) {
      if (!tables.guard().allows(batch.shape())) {
        logScans.restartSnapshot(
            table, "the log has its rows with columns that may be hidden ones under other names");
        return;
      }
      allowed.put(table, batch.shape());
    }
    try {
      emitter.emit(table, batch, positions::get);
      partitions.observe(table, batch);
      scans.observe(table, batch);
    } catch (TableFaultException unsendable) {
      if (batch.size() == 1) {
        replaceBySnapshot(table, unsendable.refusal());
      } else {
        // A history then lacks no version from before the one that cannot be sent.
        for (int i = 0; i < batch.size(); i++) {
          emitLogged(batch.slice(i, i + 1), positions.subList(i, i + 1));
        }
      }
    }
  }

  @Override
  public void read(TableBatch batch) {
    unlessHeld(
        batch.shape().table(),
        table -> {
          try {
            emitter.emitRead(table, batch, source.offset());
            scans.observe(table, batch);
          } catch (TableFaultException unsendable) {
            replaceBySnapshot(table, unsendable.refusal());
          }
        });
  }

  @Override
  public void needsSnapshot(TableId id, String reason) {
    unlessHeld(id, table -> logScans.restartSnapshot(table, reason));
  }

  @Override
  public void partitionsAltered(TableId id, PartitionDdl ddl) {
    unlessHeld(id, table -> partitions.follow(table, ddl));
  }

  @Override
  public void partitionLost(TableId id, long partition) {
    unlessHeld(id, table -> partitions.lost(table, partition));
  }

  /** A comparison starts only between reads of the log, so the open batch can go on. */
  @Override
  public void needsComparison(TableId table) {
    comparisons.request(tables.get(table));
  }

  @Override
  public void columnsEdited(TableId table, List<ColumnEdit> edits, long log) {
    unlessHeld(table, captured -> captured.columns().ids().edit(edits, log));
  }

  @Override
  public void mayHaveChanged(TableId id) {
    unlessHeld(id, table -> table.snapshot().markSuspect());
  }

  @Override
  public void cannotCarry(TableId id, TableRefusal refusal) {
    unlessHeld(id, table -> replaceBySnapshot(table, refusal));
  }

  /** Only a snapshot that is still to come can stand in for a change. */
  private void replaceBySnapshot(CapturedTable table, TableRefusal refusal) {
    Fault fault = refusal.faultOf(table.id());
    TableHolds holds = tables.holds();
    boolean ahead = scans.isSnapshotAhead(table);
    if (holds.allowsSnapshotFor(fault, ahead, readUpTo, emitter.clockMicros())) {
      if (!ahead) {
        table.meter().countSkip();
      }
      logScans.restartSnapshot(table);
    } else if (holds.isFatal(fault)) {
      Remedy past =
          Remedy.when(
              "To get past this change, once the cause is put right", RemedyStep.RESNAPSHOT);
      throw new ConnectException(refusal.or(past).faultOf(table.id()).message());
    } else {
      scans.cancel(table);
      tables.backOff(fault);
    }
  }

  @Override
  public boolean isHeld(TableId table) {
    return tables.get(table).snapshot().isHeld();
  }

  @Override
  public void catalogChanged() throws SQLException {
    batcher.endBatch();
    recheck.run();
  }

  private void unlessHeld(TableId id, Consumer<CapturedTable> action) {
    batcher.endBatch();
    if (!isHeld(id)) {
      action.accept(tables.get(id));
    }
  }
}
