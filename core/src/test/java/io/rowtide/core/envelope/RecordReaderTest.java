package io.rowtide.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.data.Envelope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class RecordReaderTest {
  private static final Schema KEY = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
  private static final Schema ROW =
      SchemaBuilder.struct()
          .optional()
          .field("id", Schema.INT32_SCHEMA)
          .field("note", SchemaBuilder.string().optional().defaultValue("none").build())
          .field("weights", SchemaBuilder.array(Schema.FLOAT64_SCHEMA).optional().build())
          .build();
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .field("connector", Schema.STRING_SCHEMA)
          .field("ts_ms", Schema.INT64_SCHEMA)
          .field("snapshot", Schema.STRING_SCHEMA)
          .field("db", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .build();
  private static final Envelope DEBEZIUM =
      Envelope.defineSchema().withName("p.s.t.Envelope").withRecord(ROW).withSource(SOURCE).build();
  private static final Struct ORIGIN =
      new Struct(SOURCE)
          .put("connector", "postgresql")
          .put("ts_ms", 5L)
          .put("snapshot", "last")
          .put("db", "s")
          .put("table", "t");

  private final RecordReader reader = new RecordReader();

  @Test
  void debeziumsLastSnapshotRowSweepsNothingAndItsNullIsNotTheDefault() {
    Change change = reader.read(keyed(DEBEZIUM.read(row(null), ORIGIN, Instant.EPOCH)));

    assertThat(change.endsSnapshot()).isFalse();
    assertThat(change.link()).isNull();
    assertThat(change.after()).isEqualTo(new Row(1, null, List.of()));
  }

  @Test
  void aPlaceholderIsAValueInASnapshotUnchangedInAnUpdateAndALossInAKeyChange() {
    Struct row = row(UnavailableValues.TEXT);

    assertThat(reader.read(keyed(DEBEZIUM.read(row, ORIGIN, Instant.EPOCH))).row().cell(1))
        .isEqualTo(UnavailableValues.TEXT);
    assertThat(reader.read(keyed(DEBEZIUM.update(null, row, ORIGIN, Instant.EPOCH))).row().cell(1))
        .isEqualTo(Unchanged.CELL);
    SourceRecord unwrapped = keyed(row);
    unwrapped.headers().addInt(UnavailableValues.OLD_KEY, 0);
    for (SourceRecord moved :
        List.of(keyed(DEBEZIUM.create(row, ORIGIN, Instant.EPOCH)), unwrapped)) {
      assertThatThrownBy(() -> reader.read(moved))
          .hasMessageContainingAll("s.t", "column note", "REPLICA IDENTITY FULL");
    }
  }

  @Test
  void aNullArrayWithNoPlaceholderIsTrustedOnlyBesideTheOldRow() {
    Struct row = row("a").put("weights", null);

    assertThat(reader.read(keyed(DEBEZIUM.update(row, row, ORIGIN, Instant.EPOCH))).after())
        .isEqualTo(new Row(1, "a", null));
    assertThatThrownBy(() -> reader.read(keyed(DEBEZIUM.update(null, row, ORIGIN, Instant.EPOCH))))
        .hasMessageContainingAll("column weights", "REPLICA IDENTITY FULL");
  }

  @Test
  void aRewrittenEventOfDebeziumKeepsItsChangeAndLosesTheHeadersThatHoldKeys() {
    SourceRecord record =
        keyed(DEBEZIUM.update(null, row(UnavailableValues.TEXT), ORIGIN, Instant.EPOCH));
    record
        .headers()
        .addInt("__debezium.newkey", 2)
        .addInt("__debezium.oldkey", 0)
        .addInt("other", 1);
    Change change = reader.read(record);

    SourceRecord rewritten = reader.format().writer(change.shape(), "t").write(record, change);

    assertThat(new RecordReader().read(rewritten)).isEqualTo(change);
    assertThat(rewritten.headers()).map(header -> header.key()).containsExactly("other");
  }

  @Test
  void aPlainRowTakesItsTableFromTheTopicAndColumnsFromItsKey() {
    Change change = reader.read(record("orders", Schema.STRING_SCHEMA, "k", row("a")));
    Change delete = reader.readTombstone(record("orders", Schema.STRING_SCHEMA, "k", null));

    assertThat(change.shape().table()).isEqualTo(new TableId("topic", "orders"));
    assertThat(change.shape().columns())
        .map(Column::name)
        .containsExactly("_key", "id", "note", "weights");
    assertThat(change.after()).isEqualTo(new Row("k", 1, "a", List.of()));
    assertThat(delete)
        .isEqualTo(Change.of(change.shape(), Op.DELETE, new Row("k", null, null, null), null, 0));
  }

  @Test
  void aPlainRowThatContradictsItsKeyIsRefused() {
    assertThatThrownBy(() -> reader.read(keyed(row("marker").put("id", 2))))
        .hasMessageContainingAll("id of s.t", "differs")
        .hasMessageNotContaining("marker");
  }

  @Test
  void anEnvelopeThatLostAFieldIsNotTakenForAPlainRow() {
    Schema cut = SchemaBuilder.struct().name("t.Envelope").field("source", SOURCE).build();
    assertThatThrownBy(() -> reader.read(keyed(new Struct(cut).put("source", ORIGIN))))
        .hasMessageContaining("lacks the field 'before'");
  }

  @Test
  void aMissingSchemaIsTheConvertersFaultAndALoneValueIsTheRecords() {
    assertThatThrownBy(() -> reader.read(new SourceRecord(null, null, "t", null, Map.of())))
        .isInstanceOf(ConverterFault.class)
        .hasMessageContaining("value.converter.schemas.enable=true");
    assertThatThrownBy(() -> reader.read(record("t", null, Map.of("id", 1), row("a"))))
        .isInstanceOf(ConverterFault.class)
        .hasMessageContaining("key.converter.schemas.enable=true");
    assertThatThrownBy(
            () -> reader.read(new SourceRecord(null, null, "t", Schema.STRING_SCHEMA, "marker")))
        .isExactlyInstanceOf(DataException.class)
        .hasMessageContaining("value.converter")
        .hasMessageNotContaining("marker");
  }

  private static Struct row(String note) {
    return new Struct(ROW).put("id", 1).put("note", note).put("weights", List.of());
  }

  private static SourceRecord keyed(Struct value) {
    return record("p.s.t", KEY, new Struct(KEY).put("id", 1), value);
  }

  private static SourceRecord record(String topic, Schema keySchema, Object key, Struct value) {
    return new SourceRecord(
        null, null, topic, keySchema, key, value == null ? null : value.schema(), value);
  }
}
