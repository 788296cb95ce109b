package io.rowtide.core.envelope;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;

class OddEnvelopesTest {
  @Test
  void aSourceTimeOfALogicalTypeIsRefusedInWords() {
    Schema row = SchemaBuilder.struct().optional().field("id", Schema.INT32_SCHEMA).build();
    Schema source =
        SchemaBuilder.struct()
            .field("connector", Schema.STRING_SCHEMA)
            .field("ts_ms", Timestamp.SCHEMA)
            .build();
    Schema envelope =
        SchemaBuilder.struct()
            .field("before", row)
            .field("after", row)
            .field("source", source)
            .field("op", Schema.STRING_SCHEMA)
            .build();

    assertThatThrownBy(() -> new EnvelopeReader().read(null, new Struct(envelope)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("ts_ms");
  }
}
