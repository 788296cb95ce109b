package io.rowtide.source.capture.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The records since the last flush, and the offset that they repeat. */
final class PendingRecords {
  private final Map<String, String> sourcePartition;
  private Map<String, Object> offset;
  private List<SourceRecord> records = new ArrayList<>();
  private long bytes;
  private @Nullable EventRecord lastWithValue;

  PendingRecords(Map<String, String> sourcePartition, Map<String, Object> offset) {
    this.sourcePartition = sourcePartition;
    this.offset = offset;
  }

  /** Takes the heap that the record holds until Kafka has it. */
  EventRecord add(
      String topic,
      @Nullable Integer partition,
      SchemaAndValue key,
      SchemaAndValue value,
      long heapBytes) {
    return add(new EventRecord(sourcePartition, offset, topic, partition, key, value), heapBytes);
  }

  void addHeartbeat(Heartbeats heartbeats, long nowMs) {
    add(heartbeats.record(sourcePartition, offset, "", nowMs), EventEncoder.RECORD_BYTES);
  }

  EventRecord add(EventRecord record, long heapBytes) {
    records.add(record);
    bytes += heapBytes;
    lastWithValue = record.value() == null ? lastWithValue : record;
    return record;
  }

  /** The last record that is no tombstone, which a filter may drop. There must be one. */
  EventRecord last() {
    return Objects.requireNonNull(lastWithValue);
  }

  long bytes() {
    return bytes;
  }

  /** Gives up the records, of which there must be some. The last carries the new offset. */
  List<SourceRecord> take(Map<String, Object> reached) {
    List<SourceRecord> taken = records;
    ((EventRecord) taken.get(taken.size() - 1)).carry(reached);
    offset = reached;
    records = new ArrayList<>();
    bytes = 0;
    lastWithValue = null;
    return taken;
  }
}
