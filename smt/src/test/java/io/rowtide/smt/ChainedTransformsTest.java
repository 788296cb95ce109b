package io.rowtide.smt;

import static io.rowtide.smt.Events.INT;
import static io.rowtide.smt.Events.TEXT;
import static io.rowtide.smt.Events.cells;
import static io.rowtide.smt.Events.configured;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.envelope.RecordReader;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.Test;

/** One of Rowtide's transforms hands its change to the next, unless anything else has looked. */
class ChainedTransformsTest {
  private final Events users =
      new Events(
          "users", 1, "id", INT, "email", TEXT, "bio", TEXT, "score", ColumnType.of(Kind.FLOAT64));

  @Test
  void aChainGivesWhatItWouldIfEachRecordWereWrittenAndRead() {
    List<Transformation<SourceRecord>> handing = chain();
    List<Transformation<SourceRecord>> writing = chain();
    SourceRecord delete = users.delete(1, null, null, null);
    for (SourceRecord record :
        List.of(
            users.insert(1, "a@b", "hi", 0.5),
            users.insert(9, "filtered", null, null),
            users.update(new Row(1, "a@b", "hi", 0.5), new Row(1, "c@d", null, 1.5)),
            users.update(new Row(1, Unchanged.CELL, "hi", 0.5), new Row(1, "c@d", "ho", 0.5)),
            users.update(null, new Row(1, "c@d", Unchanged.CELL, new Literal("NaN"))),
            delete,
            Events.tombstoneOf(delete),
            users.truncate(),
            users.insert(2, null, null, null))) {
      SourceRecord handed = record;
      SourceRecord written = record;
      for (int i = 0; i < handing.size(); i++) {
        handed = handing.get(i).apply(handed);
        written = copy(writing.get(i).apply(written));
      }
      assertThat(wireWithoutClock(handed)).isEqualTo(wireWithoutClock(written));
    }
  }

  @Test
  void theEnvelopeIsNotReadAgainUntilSomethingAsksForIt() {
    SourceRecord masked = mask().apply(users.insert(1, "a@b", "hi", 0.5));
    RecordReader reader = new RecordReader();
    Change handed = reader.read(masked);

    assertThat(reader.read(masked)).isSameAs(handed);
    assertThat(masked.value()).isSameAs(masked.value());
    assertThat(reader.read(masked)).isNotSameAs(handed);
  }

  @Test
  void aValueThatAnotherTransformHidesInPlaceStaysHidden() {
    SourceRecord masked = mask().apply(users.insert(1, "a@b", "MARKER", 0.5));
    ((Struct) masked.value()).getStruct("after").put("bio", "hidden");

    SourceRecord renamed =
        configured(new RenameColumns<>(), "rules", "users.bio:about").apply(masked);

    assertThat(cells(renamed)).contains("hidden");
    assertThat(Events.wire(renamed)).doesNotContain("MARKER");
  }

  @Test
  void recordsThatDifferOnlyInTheirValuesAreNotEqual() {
    Transformation<SourceRecord> mask = mask();

    assertThat(mask.apply(users.insert(1, "a@b", "hi", 0.5)))
        .isNotEqualTo(mask.apply(users.insert(1, "a@b", "ho", 0.5)));
  }

  @Test
  void aSinksRecordKeepsItsPlaceInKafka() {
    SourceRecord sent = users.insert(1, "a@b", "hi", 0.5);
    SinkRecord record =
        new SinkRecord(
            "routed",
            3,
            sent.keySchema(),
            sent.key(),
            sent.valueSchema(),
            sent.value(),
            7,
            8L,
            TimestampType.CREATE_TIME,
            null,
            sent.topic(),
            2,
            6);
    try (SelectColumns<SinkRecord> select = new SelectColumns<>()) {
      select.configure(Map.of("columns.exclude", "users.bio"));
      SinkRecord selected = select.apply(record);

      assertThat(selected)
          .usingRecursiveComparison()
          .comparingOnlyFields(
              "topic",
              "kafkaPartition",
              "kafkaOffset",
              "timestamp",
              "timestampType",
              "originalTopic",
              "originalKafkaPartition",
              "originalKafkaOffset")
          .isEqualTo(record);
      assertThat(((Struct) selected.value()).getStruct("after").schema().field("bio")).isNull();
    }
  }

  private static Transformation<SourceRecord> mask() {
    return configured(new Mask<>(), "rules", "users.email:hash", "secret", Events.SECRET);
  }

  private static List<Transformation<SourceRecord>> chain() {
    return List.of(
        configured(new FilterRows<>(), "rules", "users: id < 5"),
        configured(new ComputeColumns<>(), "rules", "users.loud: bio.upper()"),
        configured(new CastColumns<>(), "rules", "users.id:bigint"),
        mask(),
        configured(new SelectColumns<>(), "columns.exclude", "users.bio"),
        configured(new RenameColumns<>(), "rules", "users.email:login"));
  }

  private static SourceRecord copy(SourceRecord record) {
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        record.value(),
        record.timestamp());
  }

  private static String wireWithoutClock(SourceRecord record) {
    return Events.wire(record).replaceAll("\"ts_ms\":\\d{13}", "");
  }
}
