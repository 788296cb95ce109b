package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Shape;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A reading of one table in progress, a chunk at a time. What it emits is up to its kind. */
abstract class TableScan {
  /** The kinds of scan that take turns beside a log. */
  enum Turn {
    SNAPSHOT,
    /** It has a statement open, which must not wait for a whole snapshot. */
    FULL_READ,
    OTHER;

    Turn next() {
      return switch (this) {
        case SNAPSHOT -> FULL_READ;
        case FULL_READ -> OTHER;
        case OTHER -> SNAPSHOT;
      };
    }
  }

  final CapturedTable table;
  final ScanSource source;
  private final ScanContext context;

  /** The key after which the next chunk to be emitted begins. */
  List<String> cursor;

  /** The latest of its chunks that have been read and not emitted. */
  @Nullable Chunk lastHeld;

  /** Whether any of its chunks has been emitted, by this task or an earlier one. */
  boolean begun;

  long notBeforeMicros;
  private @Nullable EventRecord lastRecord;

  TableScan(CapturedTable table, ScanSource source, ScanContext context, List<String> cursor) {
    this.table = table;
    this.source = source;
    this.context = context;
    this.cursor = cursor;
    begun = !cursor.isEmpty();
  }

  final Turn turn() {
    if (!source.isResumable()) {
      return Turn.FULL_READ;
    }
    return this instanceof SnapshotScan ? Turn.SNAPSHOT : Turn.OTHER;
  }

  /** Whether the scan wants just the table's first row. */
  boolean readsOneRow() {
    return false;
  }

  /** Called when its first chunk has been read, by a query that began at this time. */
  void open(long beganMicros) {}

  /** Takes a chunk that now stands as of the stream's place. Returns whether the scan is done. */
  abstract boolean emit(HeldChunk chunk);

  /** Empty if there is nothing to read for now. */
  final Optional<Chunk> readNext() throws SQLException, InterruptedException, TableUnavailable {
    try {
      Optional<Chunk> chunk = readChunk();
      if (chunk.isPresent()) {
        context.waits().end(Wait.Subject.TABLE, table.id());
        context.estimates().fetchSome();
      }
      return chunk;
    } catch (TableUnavailable unavailable) {
      if (!unavailable.isChanged()) {
        context.waits().note(Wait.forTable(table.id()));
      }
      throw unavailable;
    }
  }

  private Optional<Chunk> readChunk() throws SQLException, InterruptedException, TableUnavailable {
    if (lastHeld == null) {
      return source.read(readsOneRow() ? List.of() : cursor, readsOneRow());
    }
    List<String> next = lastHeld.next();
    return next == null || readsOneRow() ? Optional.empty() : source.read(next, false);
  }

  final ScanBatch newBatch(Shape shape, @Nullable TableIndex index) {
    return new ScanBatch(shape, index, clockMicros() / 1000);
  }

  /** Emits a batch, if it holds anything, as of the stream's place. */
  final void send(ScanBatch batch) {
    if (batch.size() > 0) {
      lastRecord = context.emitter().emitRead(table, batch.build(), context.offset().get());
      TableIndex index = table.index();
      if (index != null) {
        index.setLastScanned(table.chain().last());
      }
    }
  }

  /** Runs an action once a checkpoint may claim all that the scan has emitted so far. */
  final void onceDelivered(Runnable claim) {
    if (lastRecord == null) {
      claim.run();
    } else {
      context.acks().expect(table, lastRecord, claim);
    }
  }

  final long clockMicros() {
    return context.emitter().clockMicros();
  }
}
