package io.rowtide.cli.topic;

import io.rowtide.converter.FastJsonConverter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.jspecify.annotations.Nullable;

/**
 * Takes a source's records to a sink's. One of bytes, as a batch is, passes as it is. Any other
 * goes through the JSON converter, which also tells how much memory it takes. For one thread.
 */
public final class LocalCodec {
  private final HeaderConverter headerConverter = new SimpleHeaderConverter();
  private @Nullable Converter json;

  /** Its offset is yet to be given. */
  public LocalRecord encode(ConnectRecord<?> record) {
    String topic = record.topic();
    List<LocalRecord.HeaderBytes> headers = new ArrayList<>(record.headers().size());
    for (Header header : record.headers()) {
      headers.add(
          new LocalRecord.HeaderBytes(
              header.key(),
              headerConverter.fromConnectHeader(
                  topic, header.key(), header.schema(), header.value())));
    }
    boolean isJson = !isBytes(record.valueSchema()) || !isBytes(record.keySchema());
    return new LocalRecord(
        0,
        Objects.requireNonNullElseGet(record.timestamp(), System::currentTimeMillis),
        isJson,
        isJson
            ? json().fromConnectData(topic, record.keySchema(), record.key())
            : (byte[]) record.key(),
        isJson
            ? json().fromConnectData(topic, record.valueSchema(), record.value())
            : (byte[]) record.value(),
        headers);
  }

  public SinkRecord decode(TopicPartition partition, LocalRecord record) {
    String topic = partition.topic();
    Headers headers = new ConnectHeaders();
    for (LocalRecord.HeaderBytes header : record.headers()) {
      headers.add(
          header.name(), headerConverter.toConnectHeader(topic, header.name(), header.value()));
    }
    SchemaAndValue key = decode(topic, record.key(), record.isJson());
    SchemaAndValue value = decode(topic, record.value(), record.isJson());
    return new SinkRecord(
        topic,
        partition.partition(),
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        record.offset(),
        record.timestamp(),
        TimestampType.CREATE_TIME,
        headers);
  }

  private SchemaAndValue decode(String topic, byte @Nullable [] bytes, boolean isJson) {
    return isJson
        ? json().toConnectData(topic, bytes)
        : new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, bytes);
  }

  private static boolean isBytes(@Nullable Schema schema) {
    return schema != null
        && schema.type() == Schema.Type.BYTES
        && !Decimal.LOGICAL_NAME.equals(schema.name());
  }

  /** It is slow to load, and most runs never need it. */
  private Converter json() {
    if (json == null) {
      json = new FastJsonConverter();
      json.configure(Map.of(), false);
    }
    return json;
  }
}
