package io.rowtide.converter;

import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.common.cache.Cache;
import org.apache.kafka.common.cache.LRUCache;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** Writes a record by its schema's codec, or else has the stock converter write it. */
final class JsonRecordWriter {
  private final JsonConverter stock;
  private final JsonConverterConfig config;
  private final JsonOutput out = new JsonOutput();

  /** ConnectSchema caches its hash, so finding the very instance of a key compares nothing else. */
  private final Cache<Schema, RecordCodec> codecs;

  private @Nullable RecordCodec last;

  JsonRecordWriter(JsonConverter stock, JsonConverterConfig config) {
    this.stock = stock;
    this.config = config;
    this.codecs = new LRUCache<>(config.schemaCacheSize());
  }

  byte @Nullable [] write(String topic, @Nullable Schema schema, @Nullable Object value) {
    // An unbuilt SchemaBuilder can still change, so it gets no codec.
    if (!(schema instanceof ConnectSchema)) {
      return byStock(topic, schema, value, null);
    }
    RecordCodec codec = codecOf(schema);
    if (codec == null) {
      byte[] record = byStock(topic, schema, value, null);
      learn(schema, value, Objects.requireNonNull(record));
      return record;
    }
    try {
      return codec.write(out, value);
    } catch (RuntimeException fallback) {
      return byStock(topic, schema, value, fallback);
    }
  }

  private @Nullable RecordCodec codecOf(Schema schema) {
    if (last != null && last.schema() == schema) {
      return last;
    }
    last = codecs.get(schema);
    if (last != null && last.schema() != schema) {
      // An equal schema takes over as the key, so that it is compared in full only once.
      codecs.remove(last.schema());
      last = new RecordCodec(schema, last.codec(), last.prefix());
      codecs.put(schema, last);
    }
    return last;
  }

  /** A codec is kept only once it has reproduced a record of the stock converter's. */
  private void learn(Schema schema, @Nullable Object value, byte[] record) {
    try {
      byte[] prefix =
          config.schemasEnabled() ? RecordCodec.prefixOf(record) : RecordCodec.NO_PREFIX;
      RecordCodec codec = new RecordCodec(schema, JsonCodec.of(schema, config), prefix);
      if (Arrays.equals(codec.write(out, value), record)) {
        codecs.put(schema, codec);
      }
    } catch (RuntimeException fallback) {
      // The schema's next record gets another try.
    }
  }

  private byte @Nullable [] byStock(
      String topic,
      @Nullable Schema schema,
      @Nullable Object value,
      @Nullable RuntimeException fallback) {
    try {
      return stock.fromConnectData(topic, schema, value);
    } catch (RuntimeException failure) {
      throw RedactedErrors.withoutValues(
          "Cannot write a record for topic " + topic, failure, fallback);
    }
  }
}
