package io.rowtide.source.capture.emit;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.capture.table.CapturedTable;
import io.rowtide.source.capture.table.TableChain;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.settings.SourceSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Links each table's batches into its chain, and gathers their records until the next flush. Only
 * the last record of a flush carries a new checkpoint; the others repeat the one before.
 */
public final class Emitter {
  /** A record is held as structs, and for part of its way as bytes that include its schema. */
  public static final int RECORD_BYTES = 1500;

  private static final long TABLE_STATE_BYTES = 64;
  private static final Schema HEARTBEAT_KEY =
      SchemaBuilder.struct()
          .name("io.rowtide.HeartbeatKey")
          .field("name", Schema.STRING_SCHEMA)
          .build();
  private static final Schema HEARTBEAT =
      SchemaBuilder.struct()
          .name("io.rowtide.Heartbeat")
          .field("ts_ms", Schema.INT64_SCHEMA)
          .build();

  private final Settings settings;
  private final SourceInfo origin;
  private final RecordQueue queue;
  private final OffsetCipher cipher;
  private final LongSupplier clockMicros;
  private final String heartbeatTopic;
  private final TableSelection selection;
  private final @Nullable Schema noticeKey;
  private final Map<String, String> partition;
  private final Map<CapturedTable, TableEncoder> encoders = new HashMap<>();
  private Checkpoint checkpoint;
  private Map<String, Object> offset;
  private List<SourceRecord> pending = new ArrayList<>();
  private long pendingBytes;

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
    heartbeatTopic = new Topics(settings).heartbeat();
    partition = OffsetFormat.partition(origin.prefix());
    checkpoint = start;
    selection = new TableSelection(settings, CaptureKind.LOG);
    // Kafka's transforms of a key take one with no schema, but fail on any that is no struct.
    boolean reshapesKeys =
        TransformConfig.chainOf(settings).stream()
            .anyMatch(transform -> transform.className().endsWith("$Key"));
    noticeKey = reshapesKeys ? null : TableRemovalNotice.KEY_SCHEMA;
    rowsRead = clockMicros.getAsLong();
    cipher = OffsetCipher.of(settings);
    offset = OffsetFormat.write(start, cipher);
  }

  /** The database's clock. */
  public long clockMicros() {
    return clockMicros.getAsLong();
  }

  /** Emits rows that were read, as of a place in the log. Returns the last one's record. */
  public EventRecord emitRead(CapturedTable table, TableBatch batch, LogOffset asOf) {
    long lineage = checkpoint.lineage();
    return emit(
        table, batch, next -> new Position(lineage, asOf.log(), asOf.ordinal(), ++rowsRead));
  }

  /** Emits changes, given each one's position by its index. Returns the last one's record. */
  public EventRecord emit(CapturedTable table, TableBatch batch, IntFunction<Position> positions) {
    long now = clockMicros();
    TableBatch linked = table.chain().link(batch, positions, now);
    table.meter().count(linked);
    table.columns().noteSent(linked);
    int before = pending.size();
    EventRecord last =
        encoders
            .computeIfAbsent(
                table, first -> new TableEncoder(settings, origin, first.id(), noticeKey))
            .encode(linked, table.columns().ids(), now / 1000, offset, pending);
    pendingBytes += (long) RECORD_BYTES * (pending.size() - before);
    for (Change change : batch.changes()) {
      pendingBytes += change.bytes();
    }
    return last;
  }

  /**
   * Ends a table's capture. Unless the config has left it out, its sinks are told that it is gone.
   */
  public void endTable(CapturedTable table) {
    encoders.remove(table);
    TableId id = table.id();
    TableChain chain = table.chain();
    if (settings.get(SourceSettings.TOMBSTONES, id)
        && selection.chooses(id)
        && !chain.last().equals(Position.START)) {
      String topic = new Topics(settings).of(id);
      EventRecord notice =
          new EventRecord(partition, offset, topic, 0, noticeKey, null, null, null);
      new TableRemovalNotice(id, chain.last(), Math.max(chain.seq() + 1, clockMicros()))
          .addTo(notice.headers());
      add(notice);
    }
  }

  /** Connect stores an offset only from a record that it sent, so an idle source sends this. */
  public void heartbeat() {
    Struct key = new Struct(HEARTBEAT_KEY).put("name", origin.prefix());
    Struct value = new Struct(HEARTBEAT).put("ts_ms", clockMicros() / 1000);
    add(
        new EventRecord(
            partition, offset, heartbeatTopic, 0, HEARTBEAT_KEY, key, HEARTBEAT, value));
  }

  private void add(EventRecord record) {
    pending.add(record);
    pendingBytes += RECORD_BYTES;
  }

  public long pendingBytes() {
    return pendingBytes;
  }

  /** Queues the pending records, of which there must be some. The checkpoint covers just them. */
  public void flush(Checkpoint reached) {
    checkpoint = reached;
    offset = OffsetFormat.write(reached, cipher);
    ((EventRecord) pending.get(pending.size() - 1)).carry(offset);
    queue.add(pending, pendingBytes + TABLE_STATE_BYTES * reached.tables().size(), reached);
    pending = new ArrayList<>();
    pendingBytes = 0;
  }

  /** The checkpoint of the last flush. */
  public Checkpoint checkpoint() {
    return checkpoint;
  }
}
