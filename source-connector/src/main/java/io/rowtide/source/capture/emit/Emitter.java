package io.rowtide.source.capture.emit;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.IndexClaim;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.capture.table.TableChain;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.read.TableFaultException;
import io.rowtide.source.settings.SourceSettings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.data.SchemaAndValue;

/**
 * Links each table's batches into its chain, and gathers their records until the next flush. Only
 * the last record of a flush carries a new checkpoint; the others repeat the one before.
 */
public final class Emitter {
  private static final long TABLE_STATE_BYTES = 64;

  private final Settings settings;
  private final SourceInfo origin;
  private final RecordQueue queue;
  private final OffsetCipher cipher;
  private final LongSupplier clockMicros;
  private final Heartbeats heartbeats;
  private final TableSelection selection;
  private final PendingRecords pending;
  private final long recordBytes;
  private final Map<CapturedTable, TableEncoder> encoders = new HashMap<>();

  /** Those that keep changes which are in no record yet, and the heap of those changes. */
  private final Set<TableEncoder> unsealed = new LinkedHashSet<>();

  private long unsealedBytes;
  private Checkpoint checkpoint;

  /**
   * Counts rows read, from the clock at the start. It runs slower than the clock, so at one place
   * in the log this task's rows come after those of any task that owned the stream before it.
   */
  private long rowsRead;

  public Emitter(
      Settings settings,
      SourceInfo origin,
      Checkpoint start,
      LongSupplier clockMicros,
      RecordQueue queue) {
    this.settings = settings;
    this.origin = origin;
    this.queue = queue;
    this.clockMicros = clockMicros;
    heartbeats = new Heartbeats(settings);
    checkpoint = start;
    selection = new TableSelection(settings, CaptureKind.LOG);
    boolean batches = SourceSettings.sendsBatches(settings);
    recordBytes = batches ? 0 : EventEncoder.RECORD_BYTES;
    rowsRead = clockMicros.getAsLong();
    cipher = OffsetCipher.of(settings);
    pending =
        new PendingRecords(
            OffsetFormat.partition(origin.prefix()), OffsetFormat.write(start, cipher));
  }

  /** The database's clock. */
  public long clockMicros() {
    return clockMicros.getAsLong();
  }

  /** As {@link #emit}, for rows that were read. Returns the last one's record. */
  public EventRecord emitRead(CapturedTable table, TableBatch batch, LogOffset asOf) {
    long lineage = checkpoint.lineage();
    emit(table, batch, next -> new Position(lineage, asOf.log(), asOf.ordinal(), ++rowsRead));
    encoderOf(table).seal(clockMicros() / 1000);
    return pending.last();
  }

  /**
   * Emits changes, given each one's position by its index.
   *
   * @throws TableFaultException if one cannot be sent. None of them has then been emitted.
   */
  public void emit(CapturedTable table, TableBatch batch, IntFunction<Position> positions) {
    long now = clockMicros();
    TableEncoder encoder = encoderOf(table);
    Runnable unlink = table.chain().savepoint();
    TableBatch linked = table.chain().link(batch, positions, now);
    long kept;
    try {
      kept = encoder.add(linked, table.columns().ids(), now / 1000);
    } catch (TableFaultException refused) {
      unlink.run();
      throw refused;
    }
    table.meter().count(linked);
    table.columns().noteSent(linked);
    if (kept > 0) {
      unsealed.add(encoder);
      unsealedBytes += kept;
    }
  }

  private TableEncoder encoderOf(CapturedTable table) {
    return encoders.computeIfAbsent(
        table, first -> new TableEncoder(settings, origin, first.id(), pending));
  }

  /**
   * Ends a table's capture. Unless the config has left it out, its sinks are told that it is gone.
   */
  public void endTable(CapturedTable table) {
    seal();
    encoders.remove(table);
    TableId id = table.id();
    TableChain chain = table.chain();
    if (settings.get(SourceSettings.TOMBSTONES, id)
        && selection.chooses(id)
        && !chain.last().equals(Position.START)) {
      SchemaAndValue key = new SchemaAndValue(TableEncoder.absentKey(settings, id), null);
      String topic = new Topics(settings).of(id);
      EventRecord notice =
          pending.add(topic, 0, key, SchemaAndValue.NULL, EventEncoder.RECORD_BYTES);
      new TableRemovalNotice(id, chain.last(), Math.max(chain.seq() + 1, clockMicros()))
          .addTo(notice.headers());
    }
  }

  /** Connect stores an offset only from a record that it sent, so an idle source sends this. */
  public void heartbeat() {
    pending.addHeartbeat(heartbeats, clockMicros() / 1000);
  }

  /** Has an {@link IndexClaim} stored. The heartbeat after it takes any checkpoint. */
  public void claimIndex(String fileId) {
    EventRecord claim =
        heartbeats.record(
            IndexClaim.partition(origin.prefix()),
            IndexClaim.write(fileId),
            "",
            clockMicros() / 1000);
    pending.add(claim, EventEncoder.RECORD_BYTES);
    heartbeat();
  }

  /** The heap of what has been emitted since the last flush. */
  public long pendingBytes() {
    return pending.bytes() + unsealedBytes;
  }

  /** About what a change will add to {@link #pendingBytes}. */
  public long bytesOf(Change change) {
    return recordBytes + change.bytes();
  }

  /** Queues the pending records, of which there must be some. The checkpoint covers just them. */
  public void flush(Checkpoint reached) {
    seal();
    checkpoint = reached;
    long bytes = pending.bytes() + TABLE_STATE_BYTES * reached.tables().size();
    queue.add(pending.take(OffsetFormat.write(reached, cipher)), bytes, reached);
  }

  private void seal() {
    long nowMs = clockMicros() / 1000;
    unsealed.forEach(encoder -> encoder.seal(nowMs));
    unsealed.clear();
    unsealedBytes = 0;
  }

  /** The checkpoint of the last flush. */
  public Checkpoint checkpoint() {
    return checkpoint;
  }
}
