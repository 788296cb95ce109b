package io.rowtide.converter;

import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** Writes a record by its schema's codec, or else has the stock converter write it. */
final class JsonRecordWriter {
  private final JsonConverter stock;
  private final JsonConverterConfig config;
  private final CodecsBySchema codecs;
  private final JsonOutput out = new JsonOutput();

  JsonRecordWriter(JsonConverter stock, JsonConverterConfig config) {
    this.stock = stock;
    this.config = config;
    this.codecs = new CodecsBySchema(config.schemaCacheSize());
  }

  byte @Nullable [] write(String topic, @Nullable Schema schema, @Nullable Object value) {
    // An unbuilt SchemaBuilder can still change, so it gets no codec.
    if (!(schema instanceof ConnectSchema)) {
      return byStock(topic, schema, value, null);
    }
    RecordCodec codec = codecs.find(schema);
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

  /** A codec is kept only once it has reproduced a record of the stock converter's. */
  private void learn(Schema schema, @Nullable Object value, byte[] record) {
    try {
      byte[] prefix =
          config.schemasEnabled() ? SchemaPrefix.prefixOf(record) : RecordCodec.NO_PREFIX;
      RecordCodec codec = new RecordCodec(schema, JsonCodecs.of(schema, config), prefix);
      if (Arrays.equals(codec.write(out, value), record)) {
        codecs.add(codec);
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
