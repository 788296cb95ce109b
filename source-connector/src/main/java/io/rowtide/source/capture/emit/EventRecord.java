package io.rowtide.source.capture.emit;

import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that knows whether Kafka has it, and whose offset is settled when its batch is. */
public final class EventRecord extends SourceRecord {
  private @Nullable Map<String, ?> offset;
  private volatile boolean acknowledged;

  EventRecord(
      Map<String, ?> partition,
      @Nullable Map<String, ?> offset,
      String topic,
      @Nullable Integer kafkaPartition,
      SchemaAndValue key,
      SchemaAndValue value) {
    super(
        partition,
        null,
        topic,
        kafkaPartition,
        key.schema(),
        key.value(),
        value.schema(),
        value.value());
    this.offset = offset;
  }

  void carry(Map<String, ?> checkpoint) {
    offset = checkpoint;
  }

  public void acknowledge() {
    acknowledged = true;
  }

  public boolean isAcknowledged() {
    return acknowledged;
  }

  @Override
  public @Nullable Map<String, ?> sourceOffset() {
    return offset;
  }

  @Override
  public SourceRecord newRecord(
      String topic,
      Integer partition,
      Schema keySchema,
      Object key,
      Schema valueSchema,
      Object value,
      Long timestamp,
      Iterable<Header> headers) {
    return new SourceRecord(
        sourcePartition(),
        offset,
        topic,
        partition,
        keySchema,
        key,
        valueSchema,
        value,
        timestamp,
        headers);
  }

  // An exactly-once worker keeps records in a hash map, and would hash each one's whole offset.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** Connect logs a record that it cannot send, so this holds no values. */
  @Override
  public String toString() {
    return "a record for " + topic();
  }
}
