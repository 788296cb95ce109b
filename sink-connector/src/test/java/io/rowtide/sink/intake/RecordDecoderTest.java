package io.rowtide.sink.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.EnvelopeWriter;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class RecordDecoderTest {
  private static final Schema KEY = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
  private static final Schema ROW =
      SchemaBuilder.struct()
          .field("qty", SchemaBuilder.int32().optional().defaultValue(9).build())
          .build();

  private final NavigableMap<Long, SinkRecord> partition = new TreeMap<>();
  private RecordDecoder decoder = decoder(Map.of());

  @Test
  void fromAnyStartEachRowAndDeleteComesOnceAndInOrder() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      partition.clear();
      // Retention and compaction leave holes, and rows are rare among the tombstones.
      for (long offset = random.nextInt(3) * 500L;
          partition.size() < 60;
          offset += 1 + random.nextInt(9)) {
        put(offset, random.nextInt(25) == 0 ? row(1) : null);
      }
      put(random.nextBoolean() ? partition.lastKey() + 1 : partition.firstKey(), row(1));
      long start = List.copyOf(partition.keySet()).get(random.nextInt(60));
      decoder = decoder(Map.of());

      List<Event> events = consume(start, 1 + random.nextInt(20));

      assertThat(events)
          .as("seed %s", seed)
          .map(Event::offset)
          .containsExactlyElementsOf(partition.tailMap(start).keySet());
      assertThat(events).allMatch(event -> event.change().shape().columns().size() == 2);
      assertThat(decoder.firstDeferred()).isEqualTo(Long.MAX_VALUE);
    }
  }

  @Test
  void tombstonesWithNoRowInTheTopicWaitUncommittedForOne() {
    put(40, null);
    put(41, null);
    assertThat(consume(40, 10)).isEmpty();
    assertThat(decoder.firstDeferred()).isEqualTo(40);

    put(42, row(1));
    assertThat(consume(42, 10))
        .map(event -> event.change().op())
        .containsExactly(Op.DELETE, Op.DELETE, Op.UPDATE);
  }

  @Test
  void theTombstoneOfAnEventIsNoSecondDeleteEvenIfItComesFirst() {
    put(0, deleteEvent());
    put(1, null);

    assertThat(consume(1, 10)).isEmpty();
    assertThat(decoder.firstDeferred()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void tombstonesThatExpireWhileTheyWaitStopTheTask() {
    put(40, null);
    assertThat(consume(40, 10)).isEmpty();

    partition.clear();
    put(41, row(1));
    assertThatThrownBy(() -> consume(41, 10)).hasMessageContainingAll("offset 40", "removed");
  }

  @Test
  void withNoChainATombstoneWhoseDeleteWasCompactedAwayDeletes() {
    put(0, event(Op.DELETE, null));
    put(1, null);
    put(2, event(Op.INSERT, null));
    put(4, null);

    List<Event> events = consume(0, 10);
    assertThat(events).map(Event::offset).containsExactly(0L, 2L, 4L);
    Change delete = events.get(2).change();
    assertThat(delete).isEqualTo(events.get(0).change());

    decoder = decoder(Map.of());
    assertThat(consume(1, 10)).map(Event::offset).containsExactly(2L, 4L);
    decoder = decoder(Map.of());
    assertThat(consume(4, 10)).map(Event::change).containsExactly(delete);
  }

  @Test
  void aPlainRowDoesNotBreakIntoAChain() {
    put(0, deleteEvent());
    put(1, row(1));

    assertThatThrownBy(() -> consume(0, 10)).hasMessageContainingAll("offset 1", "plain row");
  }

  @Test
  void aValueThatMayBeANullStopsUnlessTheConverterKeepsNulls() {
    put(0, row(9));
    String keep = "value.converter.replace.null.with.default";
    decoder = decoder(Map.of(keep, "false"));
    assertThatThrownBy(() -> consume(0, 1))
        .hasMessageContainingAll("s.t.qty", keep + "=false")
        .hasMessageNotContaining("errors.tolerance");

    decoder = decoder(Map.of(keep, " False ", "value.converter", "any"));
    assertThat(consume(0, 1)).map(event -> event.change().after()).containsExactly(new Row(1, 9));
  }

  /** Delivers batches as Connect does, which seeks only between them. */
  private record Event(Change change, long offset) {}

  private List<Event> consume(long from, int batchSize) {
    List<Event> events = new ArrayList<>();
    for (long next = from; partition.ceilingKey(next) != null; ) {
      for (SinkRecord record :
          partition.tailMap(next).values().stream().limit(batchSize).toList()) {
        next = record.kafkaOffset() + 1;
        if (decoder.wants(record)) {
          events.add(new Event(decoder.decode(record).get(0), record.originalKafkaOffset()));
        }
      }
      next = decoder.takeSeek().orElse(next);
    }
    return events;
  }

  private void put(long offset, Struct value) {
    Struct key = new Struct(KEY).put("id", 1);
    Schema schema = value == null ? null : value.schema();
    partition.put(offset, new SinkRecord("p.s.t", 0, KEY, key, schema, value, offset));
  }

  private static Struct row(int qty) {
    return new Struct(ROW).put("qty", qty);
  }

  private static Struct deleteEvent() {
    return event(Op.DELETE, new Link(new Position(1, 1, 0, 0), Position.START, 1, 0, Scope.SWEEP));
  }

  private static Struct event(Op op, Link link) {
    Shape shape =
        new Shape(
            new TableId("s", "t"),
            List.of(new Column("id", ColumnType.of(Kind.INT32))),
            List.of(0));
    Row row = new Row(1);
    boolean gone = op == Op.DELETE;
    return new EnvelopeWriter(new SourceInfo("e", "p", null), shape, "p.s.t")
        .value(new Change(shape, op, gone ? row : null, gone ? null : row, 0, link, false), 0);
  }

  private static RecordDecoder decoder(Map<String, String> config) {
    Settings settings = new Settings(List.of(), config);
    return new RecordDecoder(settings, new DeadLetters(settings, null));
  }
}
