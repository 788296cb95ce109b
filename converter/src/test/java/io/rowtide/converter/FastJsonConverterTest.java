package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.junit.jupiter.api.Test;

class FastJsonConverterTest {
  @Test
  void isListedAsAConverterAndAHeaderConverter() {
    assertThat(ServiceLoader.load(Converter.class))
        .hasAtLeastOneElementOfType(FastJsonConverter.class);
    assertThat(ServiceLoader.load(HeaderConverter.class))
        .hasAtLeastOneElementOfType(FastJsonConverter.class);
  }

  @Test
  void takesTheStockSettings() {
    Twins twins = new Twins();
    assertThat(twins.fast.config().names()).isEqualTo(twins.stock.config().names());
    assertThat(twins.fast.version()).isNotBlank();
  }

  @Test
  void convertsHeaders() {
    try (FastJsonConverter converter = new FastJsonConverter()) {
      converter.configure(Map.of("converter.type", "header"));
      byte[] header = converter.fromConnectHeader(Twins.TOPIC, "key", Schema.STRING_SCHEMA, "v");

      assertThat(header).isEqualTo(new Twins().write(Schema.STRING_SCHEMA, "v"));
      assertThat(converter.toConnectHeader(Twins.TOPIC, "key", header))
          .isEqualTo(new SchemaAndValue(Schema.STRING_SCHEMA, "v"));
    }
  }

  @Test
  void honoursSchemaContentWhereTheWorkerDoes() {
    Twins twins = new Twins(Map.of("schema.content", "{\"type\":\"int16\"}"));
    boolean supported = twins.stock.config().names().contains("schema.content");

    assertThat(twins.read("5".getBytes(UTF_8)))
        .isEqualTo(supported ? new SchemaAndValue(Schema.INT16_SCHEMA, (short) 5) : null);
    assertThat(twins.read(twins.write(Schema.INT64_SCHEMA, 5L)).schema())
        .isEqualTo(supported ? Schema.INT16_SCHEMA : Schema.INT64_SCHEMA);
  }

  @Test
  void aThousandInterleavedSchemasEachKeepOneInstance() {
    Twins twins = new Twins();
    List<byte[]> records = IntStream.range(0, 1000).mapToObj(i -> record(twins, i)).toList();
    List<Schema> first = records.stream().map(record -> twins.read(record).schema()).toList();

    for (int i = 0; i < records.size(); i++) {
      assertThat(twins.read(records.get(i).clone()).schema()).isSameAs(first.get(i));
    }
  }

  @Test
  void theLeastRecentlyUsedSchemaIsForgotten() {
    Twins twins = new Twins(Map.of("schemas.cache.size", 2));
    Schema busy = twins.read(record(twins, 0)).schema();
    Schema idle = twins.read(record(twins, 1)).schema();
    for (int table = 2; table < 5; table++) {
      assertThat(twins.read(record(twins, 0)).schema()).isSameAs(busy);
      twins.read(record(twins, table));
    }

    assertThat(twins.read(record(twins, 1)).schema()).isEqualTo(idle).isNotSameAs(idle);
  }

  @Test
  void equalSchemasAreInterchangeableAndOthersAreNot() {
    Twins twins = new Twins();
    assertThat(twins.write(table(1), row(table(1)))).isNotNull();
    assertThat(twins.write(table(1), row(table(1)))).isNotNull();
    assertThat(twins.write(table(1), row(table(2)))).isNull();
  }

  private static byte[] record(Twins twins, int table) {
    Schema schema = table(table);
    return twins.write(schema, row(schema));
  }

  private static Schema table(int number) {
    return SchemaBuilder.struct()
        .name("table" + number)
        .field("id" + number % 7, Schema.INT32_SCHEMA)
        .field("note", SchemaBuilder.string().optional().doc("of table " + number).build())
        .build();
  }

  private static Struct row(Schema schema) {
    return new Struct(schema).put(schema.fields().get(0), 1);
  }
}
