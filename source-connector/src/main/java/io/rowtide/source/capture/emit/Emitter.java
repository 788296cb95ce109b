package io.rowtide.source.capture.emit;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.envelope.TableRemovalNotice;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Links changes into their chains and gathers them in batches. Only a batch's last record carries a
 * new checkpoint; the others repeat the one before, so a restart replays whole batches.
 */
public final class Emitter {
  /** A record is held as structs, and for part of its way as bytes that include its schema. */
  private static final int RECORD_BYTES = 1500;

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

  private final SourceInfo origin;
  private final RecordQueue queue;
  private final OffsetCipher cipher;
  private final LongSupplier clockMicros;
  private final String heartbeatTopic;
  private final TableSelection selection;
  private final @Nullable Schema departureKey;
  private final Map<String, String> partition;
  private Checkpoint checkpoint;
  private Map<String, Object> offset;
  private List<SourceRecord> batch = new ArrayList<>();
  private long batchBytes;

  /**
   * Counts rows read, from the clock at the start. It runs slower than the clock, so at one place
   * in the log this task's rows come after those of any task that owned the stream before it.
   */
  private long reading;

  public Emitter(
      Settings settings,
      SourceInfo origin,
      Checkpoint start,
      LongSupplier clockMicros,
      RecordQueue queue) {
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
    departureKey = reshapesKeys ? null : TableRemovalNotice.KEY_SCHEMA;
    reading = clockMicros.getAsLong();
    cipher = OffsetCipher.of(settings);
    offset = OffsetFormat.write(start, cipher);
  }

  /** Emits a change from the log, which has no link yet. */
  public void logged(CapturedTable table, Change change, long log, long ordinal) {
    emit(table, change, new Position(checkpoint.lineage(), log, ordinal, 0));
  }

  /** Emits a row that was read, as of the given place in the log. */
  public EventRecord read(CapturedTable table, Change change, LogOffset asOf) {
    return emit(
        table, change, new Position(checkpoint.lineage(), asOf.log(), asOf.ordinal(), ++reading));
  }

  private EventRecord emit(CapturedTable table, Change change, Position position) {
    long now = clockMicros.getAsLong();
    Link link = table.chain().append(position, now);
    table.meter().count(change.op(), link.generation());
    EnvelopeWriter writer = table.writer(origin, change);
    Struct key = writer.key(change);
    Schema keySchema = key == null ? null : writer.keySchema();
    Struct value = writer.value(change.linked(link), now / 1000);
    EventRecord record =
        new EventRecord(
            partition, offset, table.topic, table.partition, keySchema, key, value.schema(), value);
    MaskHeader.add(record, table.exclusions);
    add(record, change.bytes());
    if (change.op() == Op.DELETE && table.tombstones) {
      add(
          new EventRecord(
              partition, offset, table.topic, table.partition, keySchema, key, null, null),
          0);
    }
    return record;
  }

  /**
   * Ends a table's capture. Unless the config has left it out, its sinks are told that it is gone.
   */
  public void leave(CapturedTable table) {
    table.leave();
    TableChain chain = table.chain();
    if (table.tombstones && selection.chooses(table.id()) && !chain.last().equals(Position.START)) {
      EventRecord notice =
          new EventRecord(partition, offset, table.topic, 0, departureKey, null, null, null);
      new TableRemovalNotice(
              table.id(), chain.last(), Math.max(chain.seq() + 1, clockMicros.getAsLong()))
          .addTo(notice.headers());
      add(notice, 0);
    }
  }

  /** Connect stores an offset only from a record that it sent, so an idle source sends this. */
  public void heartbeat() {
    Struct key = new Struct(HEARTBEAT_KEY).put("name", origin.prefix());
    Struct value = new Struct(HEARTBEAT).put("ts_ms", clockMicros.getAsLong() / 1000);
    add(
        new EventRecord(partition, offset, heartbeatTopic, 0, HEARTBEAT_KEY, key, HEARTBEAT, value),
        0);
  }

  private void add(EventRecord record, long bytes) {
    batch.add(record);
    batchBytes += RECORD_BYTES + bytes;
  }

  public long batchBytes() {
    return batchBytes;
  }

  /** Hands over the batch, which must not be empty. The checkpoint must cover exactly it. */
  public void send(Checkpoint reached) {
    checkpoint = reached;
    offset = OffsetFormat.write(reached, cipher);
    ((EventRecord) batch.get(batch.size() - 1)).carry(offset);
    queue.add(batch, batchBytes + TABLE_STATE_BYTES * reached.tables().size(), reached);
    batch = new ArrayList<>();
    batchBytes = 0;
  }

  /** The checkpoint of the last batch that was handed over. */
  public Checkpoint checkpoint() {
    return checkpoint;
  }
}
