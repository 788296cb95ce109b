package io.rowtide.converter;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/**
 * Reads a record by the plan that its first bytes select, or else has the stock converter read it.
 */
final class JsonRecordReader {
  private final JsonConverter stock;
  private final JsonConverterConfig config;
  private final PlansByPrefix plans;
  private final boolean schemaIsConfigured;

  JsonRecordReader(JsonConverter stock, JsonConverterConfig config) {
    this.stock = stock;
    this.config = config;
    this.plans = new PlansByPrefix(config.schemaCacheSize());
    // Older workers do not define this setting: they ignore it and leave it out of values().
    this.schemaIsConfigured =
        config.values().get("schema.content") instanceof String content && !content.isEmpty();
  }

  SchemaAndValue read(String topic, byte[] record) {
    Plan plan = plans.find(record);
    if (plan == null) {
      SchemaAndValue result = byStock(topic, record, null);
      if (result.schema() != null) {
        learn(result.schema(), record);
      }
      return result;
    }
    try {
      return plan.read(record);
    } catch (RuntimeException irregular) {
      return byStock(topic, record, irregular);
    }
  }

  /**
   * A plan is kept only once it has read a record to its end. Otherwise a record that repeats its
   * "schema" member could tie the bytes of one schema to another.
   */
  private void learn(Schema schema, byte[] record) {
    try {
      byte[] prefix = schemaIsConfigured ? Plan.NO_PREFIX : Envelope.prefixOf(record);
      Plan plan = new Plan(schema, Codecs.of(schema, config), prefix);
      plan.read(record);
      plans.add(plan);
    } catch (RuntimeException irregular) {
      // The schema's next record gets another try.
    }
  }

  private SchemaAndValue byStock(
      String topic, byte[] record, @Nullable RuntimeException irregular) {
    try {
      return stock.toConnectData(topic, record);
    } catch (RuntimeException failure) {
      throw Failures.withoutValues("Cannot read a record of topic " + topic, failure, irregular);
    }
  }
}
