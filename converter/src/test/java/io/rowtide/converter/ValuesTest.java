package io.rowtide.converter;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values at the edges of the format. */
@SuppressWarnings("JavaUtilDate")
class ValuesTest {
  private final Twins twins = new Twins();

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0})
  void specialFloatsComeBackAsZero(double value) {
    assertThat(twins.roundTrip(Schema.FLOAT64_SCHEMA, value)).isEqualTo(0.0);
    assertThat(twins.roundTrip(Schema.FLOAT32_SCHEMA, (float) value)).isEqualTo(0.0f);
  }

  @ParameterizedTest
  @ValueSource(
      longs = {
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        0,
        -1,
        9,
        10,
        99,
        100,
        999_999_999_999_999_999L,
        1_000_000_000_000_000_000L
      })
  void integersSurvive(long value) {
    twins.roundTrip(Schema.INT64_SCHEMA, 1L);
    assertThat(twins.roundTrip(Schema.INT64_SCHEMA, value)).isEqualTo(value);
  }

  @Test
  void surrogatesSurvivePairedOrLone() {
    for (String text : List.of("plain", "a\ud83d\ude00b", "\ud83d", "\ude00x", "\ude00\ud83d")) {
      assertThat(twins.roundTrip(Schema.STRING_SCHEMA, text)).isEqualTo(text);
    }
  }

  @Test
  void everyCharacterSurvivesIncludingControls() {
    StringBuilder all = new StringBuilder();
    IntStream.rangeClosed(0, Character.MAX_VALUE).forEach(c -> all.append((char) c));
    twins.roundTrip(Schema.STRING_SCHEMA, "");
    assertThat(twins.roundTrip(Schema.STRING_SCHEMA, all.toString())).isEqualTo(all.toString());
  }

  @Test
  void valuesLargerThanTheBufferSurvive() {
    for (String text : List.of("", "x".repeat(FallbackException.MAX_BYTES + 1), "after")) {
      assertThat(twins.roundTrip(Schema.STRING_SCHEMA, text)).isEqualTo(text);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nullBecomesTheDefaultOnlyIfAsked(boolean replace) {
    Twins configured = new Twins(Map.of("replace.null.with.default", replace));
    Schema schema =
        SchemaBuilder.struct()
            .field("status", SchemaBuilder.string().optional().defaultValue("new").build())
            .build();
    configured.roundTrip(schema, new Struct(schema).put("status", "paid"));

    Struct written = (Struct) configured.roundTrip(schema, new Struct(schema));
    Struct read = (Struct) configured.read(configured.record(schema, "{\"status\":null}")).value();

    assertThat(written.getWithoutDefault("status")).isEqualTo(replace ? "new" : null);
    assertThat(read).isEqualTo(written);
  }

  @Test
  void onlyNullWithoutASchemaIsATombstone() {
    assertThat(twins.write(null, null)).isNull();
    assertThat(twins.read(null)).isEqualTo(SchemaAndValue.NULL);
    assertThat(Twins.text(twins.write(Schema.OPTIONAL_INT32_SCHEMA, null)))
        .endsWith("\"payload\":null}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"BASE64", "NUMERIC"})
  void decimalsKeepTheirScale(String format) {
    Twins configured = new Twins(Map.of("decimal.format", format));
    for (String text :
        List.of(
            "1.23", "0.00", "-1.28", "100.00", "-92233720368547758.08", "92233720368547758.08")) {
      BigDecimal value = new BigDecimal(text);
      assertThat(configured.roundTrip(Decimal.schema(2), value)).isEqualTo(value);
    }
    assertThat(configured.write(Decimal.schema(2), BigDecimal.ONE) == null)
        .isEqualTo(format.equals("BASE64"));
  }

  @Test
  void datesAndTimesSurviveWithinTheirRange() {
    Schema date = org.apache.kafka.connect.data.Date.SCHEMA;
    java.util.Date midnight = new java.util.Date(86_400_000);
    for (Schema schema : List.of(date, Time.SCHEMA, Timestamp.SCHEMA)) {
      assertThat(twins.roundTrip(schema, midnight)).isEqualTo(midnight);
    }
    assertThat(twins.write(date, new java.util.Date(-1))).isNull();
    assertThat(twins.write(Time.SCHEMA, new java.util.Date(-1))).isNull();
    assertThat(twins.write(Time.SCHEMA, new java.util.Date(86_400_001))).isNull();
  }

  @Test
  void mapsWithOtherKeysThanStringsArePairs() {
    Schema schema = SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA).build();
    assertThat(twins.roundTrip(schema, Map.of())).isEqualTo(Map.of());
    assertThat(twins.roundTrip(schema, Map.of(1, "a"))).isEqualTo(Map.of(1, "a"));
    assertThat(Twins.text(twins.write(schema, Map.of(1, "a")))).endsWith(":[[1,\"a\"]]}");
  }

  @Test
  void aNullStringKeyBecomesText() {
    Schema schema = SchemaBuilder.map(Schema.OPTIONAL_STRING_SCHEMA, Schema.INT32_SCHEMA).build();
    twins.roundTrip(schema, Map.of("a", 1));
    assertThat(twins.roundTrip(schema, Collections.singletonMap(null, 1)))
        .isEqualTo(Map.of("null", 1));
  }

  @Test
  void structSubclassesAreReadThroughTheirGetters() {
    Schema schema = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    Struct computed =
        new Struct(schema) {
          @Override
          public Object get(Field field) {
            return 7;
          }

          @Override
          public Object getWithoutDefault(String name) {
            return 7;
          }
        };
    assertThat(twins.roundTrip(schema, computed)).isEqualTo(new Struct(schema).put("id", 7));
  }

  @Test
  void schemalessValuesSurvive() {
    Object value = Map.of("ids", List.of(1L, 2L));
    assertThat(twins.roundTrip(null, value)).isEqualTo(value);
    assertThat(new Twins(Map.of("schemas.enable", false)).roundTrip(null, value)).isEqualTo(value);
  }
}
