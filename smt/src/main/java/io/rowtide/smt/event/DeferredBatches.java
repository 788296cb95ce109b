package io.rowtide.smt.event;

import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.BatchTransform;
import io.rowtide.core.batch.TransformedBatch;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.sink.SinkRecord;

/** What a transform gives Connect for a batch record. See {@link BatchTransform}. */
public final class DeferredBatches {
  private DeferredBatches() {}

  public static <R extends ConnectRecord<R>> R defer(R record, BatchTransform transform) {
    if (record instanceof SinkRecord) {
      return record.newRecord(
          record.topic(),
          record.kafkaPartition(),
          record.keySchema(),
          record.key(),
          record.valueSchema(),
          new TransformedBatch(record.value(), transform, record.topic()),
          record.timestamp());
    } else if (BatchRecord.isOwn(record)) {
      return record;
    }
    throw new FatalTransformError(
        "Topic %s has Rowtide's batches, which only Rowtide's own connectors can transform. Put the transform on Rowtide's source."
            .formatted(record.topic()));
  }
}
