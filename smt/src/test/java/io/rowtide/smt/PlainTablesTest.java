package io.rowtide.smt;

import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.raw;
import static io.rowtide.smt.Events.wire;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class PlainTablesTest {
  @Test
  void aTopicWithNoDotIsTheTableThatTheSinkTakesItFor() {
    assertThat(wire(mask("topic.people.ssn:null", "Person"))).doesNotContain("MARKER");
    assertThat(wire(mask("people.ssn:null", "Person"))).doesNotContain("MARKER");
  }

  @Test
  void aSchemasNameDoesNotTakeARowFromItsTopicsRule() {
    assertStops(() -> mask("people.ssn:null", "com.acme.model.Value"), "people.ssn", "acme.model");
    assertThat(wire(mask("*.ssn:null", "com.acme.model.Value"))).doesNotContain("MARKER");
  }

  private static SourceRecord mask(String rules, String schemaName) {
    Schema row = SchemaBuilder.struct().name(schemaName).field("ssn", Schema.STRING_SCHEMA).build();
    return configured(new Mask<SourceRecord>(), "rules", rules, "secret", Events.SECRET)
        .apply(raw("people", null, new Struct(row).put("ssn", "MARKER")));
  }
}
