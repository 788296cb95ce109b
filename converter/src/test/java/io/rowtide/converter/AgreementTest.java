package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

/** Over random schemas, values and settings, ours does what the stock converter does. */
class AgreementTest {
  private static final String SYNTAX = "\"\\/{}[],: \n-+.0019eEunt=A";

  @Property(tries = 600, seed = "1")
  void writesAndReadsAlike(@ForAll Random random) {
    RandomData data = new RandomData(random);
    Twins twins = new Twins(settings(random, random.nextInt(4) > 0));
    List<Schema> schemas = List.of(data.schema(3), data.schema(2), data.schema(0));
    for (int i = 0; i < 12; i++) {
      Schema schema = schemas.get(random.nextInt(schemas.size()));
      twins.read(twins.write(schema, data.value(schema)));
    }
  }

  @Property(tries = 400, seed = "2")
  void treatsValuesOfAnotherSchemaAlike(@ForAll Random random) {
    RandomData data = new RandomData(random);
    Twins twins = new Twins(settings(random, true));
    Schema schema = data.schema(random.nextInt(2));
    twins.read(twins.write(schema, data.value(schema)));
    for (int i = 0; i < 10; i++) {
      twins.read(twins.write(schema, data.value(data.schema(random.nextInt(2)))));
    }
  }

  @Property(tries = 400, seed = "3")
  void readsDamagedPayloadsAlike(@ForAll Random random) {
    RandomData data = new RandomData(random);
    Twins twins = new Twins(settings(random, true));
    Schema schema = data.schema(random.nextInt(3));
    for (int i = 0; i < 20; i++) {
      byte[] record = twins.write(schema, data.value(schema));
      if (record != null) {
        twins.read(record);
        twins.read(damaged(record, random));
      }
    }
  }

  /** Agreement alone would hold as well if every record were left to the stock converter. */
  @Property(tries = 400, seed = "4")
  void plansHandleRegularRecordsThemselves(@ForAll Random random) {
    Map<String, Object> settings = settings(random, true);
    settings.put("replace.null.with.default", true);
    settings.put("converter.type", "value");
    RandomData data = new RandomData(random);
    Schema schema = data.schema(3);
    Twins twins = new Twins(settings);
    // String keys that are null or hold surrogates are left to the stock converter.
    Assume.that(
        !twins.stock.asJsonSchema(schema).toString().contains("\"keys\":{\"type\":\"string\""));
    Object value = data.value(schema);
    byte[] record = twins.write(schema, value);
    RecordCodec plan =
        new RecordCodec(
            schema,
            JsonCodec.of(schema, new JsonConverterConfig(settings)),
            RecordCodec.prefixOf(record));

    assertThat(plan.write(new JsonOutput(), value)).isEqualTo(record);
    assertThat(plan.read(record).schema()).isSameAs(schema);
  }

  private static Map<String, Object> settings(Random random, boolean schemas) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("schemas.enable", schemas);
    settings.put("decimal.format", random.nextBoolean() ? "BASE64" : "numeric");
    settings.put("replace.null.with.default", random.nextBoolean());
    settings.put("schemas.cache.size", random.nextInt(4) == 0 ? random.nextInt(3) : 1000);
    return settings;
  }

  /** Replaces, inserts or removes one byte. */
  private static byte[] damaged(byte[] record, Random random) {
    StringBuilder text = new StringBuilder(Twins.text(record));
    int at = random.nextInt(RecordCodec.prefixOf(record).length, record.length);
    char other =
        random.nextInt(4) == 0
            ? (char) random.nextInt(256)
            : SYNTAX.charAt(random.nextInt(SYNTAX.length()));
    switch (random.nextInt(3)) {
      case 0 -> text.setCharAt(at, other);
      case 1 -> text.insert(at, other);
      default -> text.deleteCharAt(at);
    }
    return text.toString().getBytes(ISO_8859_1);
  }
}
