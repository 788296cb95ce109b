package io.rowtide.converter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that the stock converter would not have written, met once their schema has a plan. */
class FallbackTest {
  private static final Schema ROW =
      SchemaBuilder.struct()
          .field("id", Schema.INT32_SCHEMA)
          .field("photo", Schema.OPTIONAL_BYTES_SCHEMA)
          .build();

  private final Twins twins = new Twins();
  private final Struct row = new Struct(ROW).put("id", 1);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"photo\":null,\"id\":1}",
        " { \"id\" : 1, \"photo\" : null } ",
        "{\"id\":1}",
        "{\"id\":1,\"photo\":null,\"extra\":2}",
        "{\"id\":2,\"photo\":null,\"id\":1}",
        "{\"id\":001,\"photo\":null}",
        "{\"id\":1.9,\"photo\":null}",
        "{\"id\":4294967297,\"photo\":null}",
        "{\"id\":18446744073709551617,\"photo\":null}"
      })
  void unusualPayloadsGiveTheStockResult(String payload) {
    twins.roundTrip(ROW, row);
    assertThat(twins.read(twins.record(ROW, payload)).value()).isEqualTo(row);
  }

  @Test
  void aRecordCutShortAnywhereIsRefused() {
    byte[] record = twins.write(ROW, row);
    twins.read(record);
    for (int length = 0; length < record.length; length++) {
      assertThat(twins.read(Arrays.copyOf(record, length))).isNull();
    }
  }

  @Test
  void aRepeatedSchemaMemberDoesNotAffectLaterRecords() {
    byte[] repeated = twins.record(Schema.INT64_SCHEMA, "1,\"schema\":{\"type\":\"int8\"}");
    assertThat(twins.read(repeated).value()).isEqualTo((byte) 1);
    assertThat(twins.read(twins.record(Schema.INT64_SCHEMA, "1")).value()).isEqualTo(1L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hunter2",
        "{\"id\":hunter2}",
        "{\"id\":1,\"photo\":\"hunter2!\"}",
        "{\"id\":1,\"photo\":\"hunter2\"}",
        "{\"id\":1,\"photo\":\"hunter2",
        "{\"id\":null,\"photo\":\"hunter22\"}",
        "\"hunter2\""
      })
  void readErrorsNameTheTopicAndQuoteNothing(String payload) {
    twins.roundTrip(ROW, row);
    Throwable failure =
        catchThrowable(() -> twins.fast.toConnectData(Twins.TOPIC, twins.record(ROW, payload)));

    assertThat(failure)
        .isInstanceOf(DataException.class)
        .hasMessageContaining(Twins.TOPIC)
        .hasMessageNotContaining("hunter")
        .hasNoCause()
        .hasNoSuppressedExceptions();
  }

  @Test
  void writeErrorsNameTheField() {
    Schema price = SchemaBuilder.struct().field("amount", Decimal.schema(2)).build();
    Schema change = SchemaBuilder.struct().field("after", price).build();
    Struct after = new Struct(price).put("amount", new BigDecimal("1.00"));
    Struct value = new Struct(change).put("after", after);
    twins.write(change, value);
    after.put("amount", new BigDecimal("4711.5"));

    assertThatThrownBy(() -> twins.fast.fromConnectData(Twins.TOPIC, change, value))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll(Twins.TOPIC, "after.amount", "mismatching scale")
        .hasMessageNotContaining("4711");
  }
}
