package io.rowtide.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;

/** Runs on the Connect API of the oldest worker, against which this module is compiled. */
class StructsTest {
  private static final Schema ROW =
      SchemaBuilder.struct()
          .field("id", Schema.INT64_SCHEMA)
          .field("note", Schema.OPTIONAL_STRING_SCHEMA)
          .build();

  @Test
  void aStructIsTheSameAsOneThatKafkaFilled() {
    Struct made = Structs.ofValid(ROW, 7L, "a");
    Struct filled = new Struct(ROW).put("id", 7L).put("note", "a");

    assertThat(made)
        .isEqualTo(filled)
        .hasSameHashCodeAs(filled)
        .usingRecursiveComparison()
        .isEqualTo(filled);
    assertThat(made.getString("note")).isEqualTo("a");
    assertThat(Structs.ofValid(ROW, 7L)).isEqualTo(new Struct(ROW).put("id", 7L));
  }

  /** Without the field, all would still be right, but slower. */
  @Test
  void thisWorkerHasThePrivateField() {
    Struct unchecked = Structs.ofValid(ROW, "no number");

    assertThatThrownBy(unchecked::validate).isInstanceOf(DataException.class);
  }
}
