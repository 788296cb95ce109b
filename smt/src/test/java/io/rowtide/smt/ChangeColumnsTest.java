package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.assertStops;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static io.rowtide.smt.Events.raw;
import static io.rowtide.smt.Events.read;
import static io.rowtide.smt.Events.tombstoneOf;
import static io.rowtide.smt.Events.wire;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.junit.jupiter.api.Test;

class ChangeColumnsTest {
  private static final Literal NESTED = new Literal("{{\"MARKER, &=+%\"},{é}}");

  private final ChangeColumns<SourceRecord> flatten = configured(new ChangeColumns<>());
  private final Events users =
      new Events(
          "a&op=b",
          1,
          "id",
          INT,
          "the tags",
          ColumnType.arrayOf(TEXT),
          "score",
          ColumnType.of(Kind.FLOAT64));

  @Test
  void anyFaultStopsTheTaskWithoutQuotingAValue() {
    SourceRecord record =
        new Events("t", 1, "id", Events.INT, "x", ColumnType.of(Kind.FLOAT64)).insert(1, 1.0);
    ((Struct) record.value()).put("literals", Map.of("after.x", "MARKER"));

    assertStops(() -> configured(new ChangeColumns<SourceRecord>()).apply(record), "public.t");
  }

  @Test
  void anEventBecomesItsRowAndThreeColumnsOfTheChosenNames() {
    var renaming = configured(new ChangeColumns<>(), "op.column", " action ");
    Struct row = (Struct) renaming.apply(users.delete(1, null, 0.5)).value();

    assertThat(row.schema().fields())
        .map(Field::name)
        .containsExactly("id", "the_u0020tags", "score", "action", "_seq", "_synced_at");
    assertThat(row.schema().fields().subList(0, 5))
        .map(row::get)
        .containsExactly(1, null, 0.5, "D", Events.LINK.seq());
    assertThat((Date) row.get("_synced_at")).isCloseTo(Date.from(Instant.now()), 60_000);
  }

  @Test
  void theWholeChangeSurvivesEachStockHeaderConverter() throws IOException {
    List<SourceRecord> events =
        List.of(
            users.insert(1, null, null),
            users.update(null, new Row(1, Unchanged.CELL, Unchanged.CELL)),
            users.delete(1, NESTED, new Literal("NaN")),
            users.truncate(),
            new Events("keyless", 0, "note", TEXT).insert("a"),
            new Events("loose", 1, "id", INT).unchained().insert(1),
            users
                .ending(new Scope(Scope.Ending.SWAP, new Scope.Range("the tags", "1", "2")))
                .record(Op.SNAPSHOT, null, new Row(1, List.of("a"), 0.5)));
    try (HeaderConverter simple = new SimpleHeaderConverter();
        JsonConverter json = new JsonConverter()) {
      json.configure(Map.of("converter.type", "header"));
      for (SourceRecord event : events) {
        SourceRecord flat = flatten.apply(event);
        assertThat(read(through(simple, flat))).isEqualTo(read(event));
        assertThat(read(through(json, flat))).isEqualTo(read(event));
      }
    }
  }

  @Test
  void tombstonesHeartbeatsAndTruncatesPassThrough() {
    SourceRecord delete = users.delete(1, null, null);
    Schema beat = SchemaBuilder.struct().name("io.rowtide.Heartbeat").build();
    for (SourceRecord record : List.of(tombstoneOf(delete), raw("beats", null, new Struct(beat)))) {
      assertThat(flatten.apply(record)).isSameAs(record);
    }
    flatten.apply(delete);
    assertThat(flatten.apply(tombstoneOf(delete))).isEqualTo(tombstoneOf(delete));

    SourceRecord truncate = flatten.apply(users.truncate());
    assertThat(((Struct) truncate.value()).get("op")).isEqualTo("t");
    assertThat(truncate.headers()).map(Header::key).containsExactly("rowtide.truncate");
  }

  @Test
  void debeziumsNullStaysNullAndItsTombstoneKeepsTheRowsKey() {
    assertThat(cells(flatten.apply(Debezium.event("u", "a", Debezium.PLACEHOLDER))))
        .containsExactly("a", Unchanged.CELL, null);

    SourceRecord delete = Debezium.event("d", "a", "");
    Object key = flatten.apply(delete).key();
    assertThat(flatten.apply(tombstoneOf(delete)).key()).isEqualTo(key);
  }

  @Test
  void whatMaskHidesIsInNoHeaderWhicheverComesFirst() {
    var mask =
        configured(
            new Mask<>(), "rules", "*.\"the tags\":hash", "secret", "a long secret of the tests");
    SourceRecord event = users.insert(1, NESTED, new Literal("NaN"));
    assertThat(wire(flatten.apply(event))).contains("MARKER");

    SourceRecord maskedLast = mask.apply(flatten.apply(event));
    SourceRecord maskedFirst = flatten.apply(mask.apply(event));

    assertThat(wire(maskedLast) + wire(maskedFirst)).doesNotContain("MARKER");
    assertThat(read(maskedLast)).isEqualTo(read(maskedFirst));
    assertThat(cells(maskedLast)).endsWith(new Literal("NaN"));
  }

  @Test
  void aRowThatLostItsHeaderOrAListedFieldIsNotTakenAtFaceValue() {
    SourceRecord flat = flatten.apply(users.update(null, new Row(1, Unchanged.CELL, 0.5)));
    Schema cut = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    SourceRecord narrowed =
        flat.newRecord(
            flat.topic(), 0, flat.keySchema(), flat.key(), cut, new Struct(cut).put("id", 1), 0L);
    assertThatThrownBy(() -> read(narrowed)).hasMessageContaining("renamed or dropped");

    flat.headers().clear();
    assertThatThrownBy(() -> read(flat)).hasMessageContainingAll("rowtide.change", "missing");
  }

  @Test
  void whatCannotBeFlattenedStopsWithItsRemedy() {
    assertStops(
        () -> flatten.apply(new Events("t", 1, "_op", TEXT).insert("MARKER")),
        "public.t",
        "op.column");
    assertStops(() -> flatten.apply(Debezium.unwrapped("MARKER", "")), "a row already");
    assertThatThrownBy(() -> configured(new ChangeColumns<>(), "op.column", "_seq"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("same name");
    assertThatThrownBy(() -> configured(new ChangeColumns<>(), "op.colum", "x"))
        .hasMessageContaining("Did you mean 'op.column'");
  }

  @Test
  void aProtobufRecordStopsTheTaskWhateverErrorsAreTolerated() {
    Schema tagged = SchemaBuilder.int32().parameter("io.confluent.connect.protobuf.Tag", "1");
    Schema row = SchemaBuilder.struct().field("id", tagged).build();
    SourceRecord record = new SourceRecord(null, null, "t", row, new Struct(row).put("id", 1));

    assertStops(() -> flatten.apply(record), "Protobuf converter");
  }

  private static SourceRecord through(HeaderConverter converter, SourceRecord record) {
    ConnectHeaders headers = new ConnectHeaders();
    for (Header header : record.headers()) {
      byte[] bytes = converter.fromConnectHeader("", header.key(), header.schema(), header.value());
      headers.add(header.key(), converter.toConnectHeader("", header.key(), bytes));
    }
    return record.newRecord(
        record.topic(),
        0,
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        record.value(),
        0L,
        headers);
  }
}
