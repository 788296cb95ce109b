package io.rowtide.sink.decode;

import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.EnvelopeReader;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns one partition's records into events. */
public final class Decoder {
  private final EnvelopeReader reader = new EnvelopeReader();
  private final DeadLetters deadLetters;

  public Decoder(DeadLetters deadLetters) {
    this.deadLetters = deadLetters;
  }

  /** The event in a record that is not a tombstone; null if it went to the dead-letter queue. */
  public @Nullable Event decode(SinkRecord record) {
    Change change;
    try {
      change = reader.read(record.keySchema(), record.value());
    } catch (DataException fault) {
      reject(record, fault);
      return null;
    }
    Long sentMs = record.timestamp();
    return new Event(
        change,
        record.originalKafkaOffset(),
        sentMs == null ? change.sourceTimeMs() : sentMs,
        deadLetters.isEnabled() ? record : null);
  }

  private void reject(SinkRecord record, DataException fault) {
    String reason =
        "Cannot read offset %s of topic %s, partition %s. %s"
            .formatted(
                record.originalKafkaOffset(),
                record.originalTopic(),
                record.originalKafkaPartition(),
                fault.getMessage());
    // A missing schema is a converter's fault, and would drain the whole topic into the queue.
    boolean schemaless =
        record.valueSchema() == null || (record.key() != null && record.keySchema() == null);
    if (schemaless) {
      throw new DataException(reason);
    } else if (!deadLetters.isEnabled()) {
      throw new DataException(reason + " " + DeadLetters.ADVICE);
    }
    deadLetters.send(record, reason);
  }
}
