package io.rowtide.converter;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/**
 * Reads a record by the codec that its first bytes select, or else has the stock converter read it.
 */
final class JsonRecordReader {
  private final JsonConverter stock;
  private final JsonConverterConfig config;
  private final CodecsByPrefix codecs;
  private final boolean schemaIsConfigured;

  JsonRecordReader(JsonConverter stock, JsonConverterConfig config) {
    this.stock = stock;
    this.config = config;
    this.codecs = new CodecsByPrefix(config.schemaCacheSize());
    // Older workers do not define this setting: they ignore it and leave it out of values().
    this.schemaIsConfigured =
        config.values().get("schema.content") instanceof String content && !content.isEmpty();
  }

  SchemaAndValue read(String topic, byte[] record) {
    RecordCodec codec = codecs.find(record);
    if (codec == null) {
      SchemaAndValue result = byStock(topic, record, null);
      if (result.schema() != null) {
        learn(result.schema(), record);
      }
      return result;
    }
    try {
      return codec.read(record);
    } catch (RuntimeException fallback) {
      return byStock(topic, record, fallback);
    }
  }

  /**
   * A codec is kept only once it has read a record to its end. Otherwise a record that repeats its
   * "schema" member could tie the bytes of one schema to another.
   */
  private void learn(Schema schema, byte[] record) {
    try {
      byte[] prefix = schemaIsConfigured ? RecordCodec.NO_PREFIX : RecordCodec.prefixOf(record);
      RecordCodec codec = new RecordCodec(schema, JsonCodec.of(schema, config), prefix);
      codec.read(record);
      codecs.add(codec);
    } catch (RuntimeException fallback) {
      // The schema's next record gets another try.
    }
  }

  private SchemaAndValue byStock(String topic, byte[] record, @Nullable RuntimeException fallback) {
    try {
      return stock.toConnectData(topic, record);
    } catch (RuntimeException failure) {
      throw RedactedErrors.withoutValues(
          "Cannot read a record of topic " + topic, failure, fallback);
    }
  }
}
