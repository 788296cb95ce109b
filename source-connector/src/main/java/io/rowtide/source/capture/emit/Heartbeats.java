package io.rowtide.source.capture.emit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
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

  private final String prefix;
  private final String topic;

  /** A source of batches may have a converter that carries nothing else. */
  private final boolean asBytes;

  Heartbeats(Settings settings) {
    prefix = settings.get(SourceSettings.TOPIC_PREFIX);
    topic = new Topics(settings).heartbeat();
    asBytes = SourceSettings.sendsBatches(settings);
  }

  /**
   * A null offset removes the partition's.
   *
   * @param suffix follows the connector's prefix in the record's key
   */
  EventRecord record(
      Map<String, ?> partition, @Nullable Map<String, ?> offset, String suffix, long nowMs) {
    String name = prefix + suffix;
    if (!asBytes) {
      SchemaAndValue key = new SchemaAndValue(KEY, new Struct(KEY).put("name", name));
      SchemaAndValue value = new SchemaAndValue(VALUE, new Struct(VALUE).put("ts_ms", nowMs));
      return new EventRecord(partition, offset, topic, 0, key, value);
    }
    EventRecord record =
        new EventRecord(partition, offset, topic, 0, bytes(name), bytes(Long.toString(nowMs)));
    record.headers().addBoolean(RecordReader.HEARTBEAT_HEADER, true);
    return record;
  }

  private static SchemaAndValue bytes(String text) {
    return new SchemaAndValue(Schema.BYTES_SCHEMA, text.getBytes(UTF_8));
  }
}
