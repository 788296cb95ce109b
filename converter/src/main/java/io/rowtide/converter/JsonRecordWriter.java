package io.rowtide.converter;

import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** Writes a record by its schema's plan, or else has the stock converter write it. */
final class JsonRecordWriter {
  private final JsonConverter stock;
  private final JsonConverterConfig config;
  private final PlansBySchema plans;
  private final JsonOutput out = new JsonOutput();

  JsonRecordWriter(JsonConverter stock, JsonConverterConfig config) {
    this.stock = stock;
    this.config = config;
    this.plans = new PlansBySchema(config.schemaCacheSize());
  }

  byte @Nullable [] write(String topic, @Nullable Schema schema, @Nullable Object value) {
    // An unbuilt SchemaBuilder can still change, so it gets no plan.
    if (!(schema instanceof ConnectSchema)) {
      return byStock(topic, schema, value, null);
    }
    Plan plan = plans.find(schema);
    if (plan == null) {
      byte[] record = byStock(topic, schema, value, null);
      learn(schema, value, Objects.requireNonNull(record));
      return record;
    }
    try {
      return plan.write(out, value);
    } catch (RuntimeException irregular) {
      return byStock(topic, schema, value, irregular);
    }
  }

  /** A plan is kept only once it has reproduced a record of the stock converter's. */
  private void learn(Schema schema, @Nullable Object value, byte[] record) {
    try {
      byte[] prefix = config.schemasEnabled() ? Envelope.prefixOf(record) : Plan.NO_PREFIX;
      Plan plan = new Plan(schema, Codecs.of(schema, config), prefix);
      if (Arrays.equals(plan.write(out, value), record)) {
        plans.add(plan);
      }
    } catch (RuntimeException irregular) {
      // The schema's next record gets another try.
    }
  }

  private byte @Nullable [] byStock(
      String topic,
      @Nullable Schema schema,
      @Nullable Object value,
      @Nullable RuntimeException irregular) {
    try {
      return stock.fromConnectData(topic, schema, value);
    } catch (RuntimeException failure) {
      throw Failures.withoutValues("Cannot write a record for topic " + topic, failure, irregular);
    }
  }
}
