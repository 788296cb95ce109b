package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;

/** The stock converter and ours, configured alike, with assertions that they agree. */
final class Twins {
  static final String TOPIC = "shop.public.orders";

  final JsonConverter stock = new JsonConverter();
  final FastJsonConverter fast = new FastJsonConverter();

  Twins() {
    this(Map.of());
  }

  Twins(Map<String, ?> settings) {
    stock.configure(settings, false);
    fast.configure(settings, false);
  }

  /** Returns the record, or null if both refuse. Twice, as a schema's first record has no plan. */
  byte[] write(Schema schema, Object value) {
    byte[] expected;
    try {
      expected = stock.fromConnectData(TOPIC, schema, value);
    } catch (RuntimeException refused) {
      assertThatThrownBy(() -> fast.fromConnectData(TOPIC, schema, value))
          .isInstanceOf(DataException.class);
      return null;
    }
    for (int i = 0; i < 2; i++) {
      assertThat(text(fast.fromConnectData(TOPIC, schema, value))).isEqualTo(text(expected));
    }
    return expected;
  }

  /** Returns what was read, or null if both refuse. */
  SchemaAndValue read(byte[] record) {
    SchemaAndValue expected;
    try {
      expected = stock.toConnectData(TOPIC, record);
    } catch (RuntimeException refused) {
      assertThat(catchThrowable(() -> fast.toConnectData(TOPIC, record)))
          .as("%s", text(record))
          .isInstanceOf(DataException.class);
      return null;
    }
    SchemaAndValue actual = null;
    for (int i = 0; i < 2; i++) {
      actual = fast.toConnectData(TOPIC, record);
      assertThat(describe(actual.schema())).isEqualTo(describe(expected.schema()));
      assertThat(comparable(actual.value()))
          .as("%s", text(record))
          .isEqualTo(comparable(expected.value()));
    }
    return actual;
  }

  Object roundTrip(Schema schema, Object value) {
    return read(write(schema, value)).value();
  }

  /** A record with the stock converter's spelling of the schema, and any payload. */
  byte[] record(Schema schema, String payload) {
    return ("{\"schema\":" + stock.asJsonSchema(schema) + ",\"payload\":" + payload + "}")
        .getBytes(UTF_8);
  }

  static String text(byte[] record) {
    return record == null ? null : new String(record, ISO_8859_1);
  }

  private Object describe(Schema schema) {
    return schema == null ? null : stock.asJsonSchema(schema);
  }

  /** Collections compare the byte arrays in them by identity, so those are wrapped. */
  private static Object comparable(Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Twins::comparable).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Integer> entries = new HashMap<>();
      map.forEach(
          (k, v) -> entries.merge(Arrays.asList(comparable(k), comparable(v)), 1, Integer::sum));
      return entries;
    }
    if (value instanceof Struct struct) {
      return List.of(
          struct.getClass(),
          struct.schema().fields().stream()
              .map(field -> comparable(struct.getWithoutDefault(field.name())))
              .toList());
    }
    return value;
  }
}
