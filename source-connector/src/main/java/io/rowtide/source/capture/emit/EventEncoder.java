package io.rowtide.source.capture.emit;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes a record of each change, in Debezium's envelope. */
final class EventEncoder implements RecordEncoder {
  /** A record is held as structs, and for part of its way as bytes that include its schema. */
  static final int RECORD_BYTES = 1500;

  private final String topic;
  private final PendingRecords pending;
  private final @Nullable Integer keyedPartition;
  private final boolean tombstones;
  private final @Nullable Schema absentKey;
  private final EventSizeLimit limit;

  // Connect applies these later, and would fail the whole task for what they refuse.
  private final SourceTransforms shapeTrial;
  private final SourceTransforms valueTrial;

  private @Nullable EnvelopeWriter writer;

  EventEncoder(Settings settings, TableId table, String topic, PendingRecords pending) {
    this.topic = topic;
    this.pending = pending;
    keyedPartition = SourceSettings.isSinglePartition(settings, table) ? 0 : null;
    tombstones = settings.get(SourceSettings.TOMBSTONES, table);
    limit = new EventSizeLimit(settings, topic);
    shapeTrial = SourceTransforms.leading(settings, topic);
    valueTrial = SourceTransforms.thatJudgeValues(settings, topic);
    absentKey = TableEncoder.absentKey(settings, table);
  }

  @Override
  public long add(BatchEnvelope changes, long nowMs) {
    valueTrial.apply(changes);
    limit.check(changes);
    // The same writer, and so the same schemas, for as long as the shape is equal.
    if (writer == null || !writer.shape().equals(changes.shape())) {
      shapeTrial.apply(changes);
      writer = new EnvelopeWriter(changes.origin(), changes.shape(), topic);
    }
    boolean keyless = changes.shape().key().isEmpty();
    Integer partition = keyless ? Integer.valueOf(0) : keyedPartition;
    for (Change change : changes.changes()) {
      Struct cells = writer.key(change);
      SchemaAndValue key =
          new SchemaAndValue(cells != null ? cells.schema() : keyless ? absentKey : null, cells);
      SchemaAndValue value = new SchemaAndValue(writer.valueSchema(), writer.value(change, nowMs));
      MaskHeader.add(
          pending.add(topic, partition, key, value, RECORD_BYTES + change.bytes()),
          changes.hidden());
      if (change.op() == Op.DELETE && tombstones) {
        pending.add(topic, partition, key, SchemaAndValue.NULL, RECORD_BYTES);
      }
    }
    return 0;
  }
}
