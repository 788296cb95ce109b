package io.rowtide.source.capture.emit;

import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Records that only carry an offset, since Connect stores one only from a record that it sent. */
final class Heartbeats {
  private static final Schema KEY =
      SchemaBuilder.struct()
          .name("io.rowtide.HeartbeatKey")
          .field("name", Schema.STRING_SCHEMA)
          .build();
  private static final Schema VALUE =
      SchemaBuilder.struct()
          .name("io.rowtide.Heartbeat")
          .field("ts_ms", Schema.INT64_SCHEMA)
          .build();

  private Heartbeats() {}

  /** A null offset removes the partition's. */
  static EventRecord record(
      Map<String, ?> partition,
      @Nullable Map<String, ?> offset,
      String topic,
      String name,
      long ms) {
    Struct key = new Struct(KEY).put("name", name);
    Struct value = new Struct(VALUE).put("ts_ms", ms);
    return new EventRecord(partition, offset, topic, 0, KEY, key, VALUE, value);
  }
}
