package io.rowtide.sink.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.batch.BatchEnvelope;
import io.rowtide.core.batch.BatchRecord;
import io.rowtide.core.batch.BatchWriter;
import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableBatch;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.MemoryStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A task with a small buffer reads batches whose rows span records, and whose records span commits.
 * It dies at random, and its successor starts from the offset that it last committed.
 */
class BatchIntakeTest {
  private static final TopicPartition PARTITION = new TopicPartition("p.s.t", 0);
  private static final Shape SHAPE =
      new Shape(
          new TableId("s", "t"),
          List.of(
              new Column("id", ColumnType.of(Kind.INT32)),
              new Column("body", ColumnType.of(Kind.BYTES))),
          List.of(0));

  private final List<SinkRecord> log = new ArrayList<>();
  private final MemoryStore store = new MemoryStore();
  private final List<Integer> expected = new ArrayList<>();
  private int inserts;
  private Position last = Position.START;
  private OffsetAndMetadata committed = new OffsetAndMetadata(0);

  static IntStream seeds() {
    return IntStream.range(0, 25);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachChangeTakesEffectOnce(int seed) {
    Random random = new Random(seed);
    for (int flush = 0; flush < 6; flush++) {
      BatchEnvelope batch = changes(random);
      if (random.nextInt(3) == 0) {
        // A source dies part of the way, and its successor makes other bytes of the same changes.
        List<BatchRecord> lost = write(renumbered(batch));
        send(lost.subList(0, random.nextInt(lost.size())));
      }
      send(write(batch));
    }

    for (int tasks = 0; committed.offset() < log.size(); tasks++) {
      assertThat(tasks).isLessThan(200);
      runTask(random);
    }

    LedgerEntry entry = store.ledger("memory").get(0);
    assertThat(entry.status().fault()).isEmpty();
    assertThat(entry.counts().inserted()).isEqualTo(inserts);
    assertThat(store.rows.get(entry.mirror())).map(row -> row.get("id")).isEqualTo(expected);
  }

  private BatchEnvelope changes(Random random) {
    List<Change> changes = new ArrayList<>();
    for (int i = random.nextInt(12); i >= 0; i--) {
      Row row = null;
      if (inserts > 0 && random.nextInt(8) == 0) {
        expected.clear();
      } else {
        byte[] body = new byte[random.nextInt(9) == 0 ? 1_600_000 : random.nextInt(200_000)];
        random.nextBytes(body);
        row = new Row(++inserts, body);
        expected.add(inserts);
      }
      Position next = new Position(1, last.log() + 1, 0, 0);
      Change change = Change.of(SHAPE, row == null ? Op.TRUNCATE : Op.INSERT, null, row, 1);
      changes.add(change.linked(new Link(next, last, next.log(), 0, Scope.SWEEP)));
      last = next;
    }
    return new BatchEnvelope(
        new SourceInfo("postgresql", "p", "d"), new TableBatch(SHAPE, changes), "", null);
  }

  private static BatchEnvelope renumbered(BatchEnvelope batch) {
    return batch.with(
        batch.changes().stream()
            .map(c -> new Change(SHAPE, c.op(), null, c.after(), 2, c.link(), false))
            .toList());
  }

  private static List<BatchRecord> write(BatchEnvelope batch) {
    return new BatchWriter().write(batch, 0);
  }

  private void send(List<BatchRecord> batch) {
    for (BatchRecord each : batch) {
      SinkRecord record =
          new SinkRecord(
              PARTITION.topic(), 0, null, null, BatchRecord.SCHEMA, each.value(), log.size());
      each.addTo(record.headers());
      log.add(record);
    }
  }

  /** Does for a few polls what Connect does. */
  private void runTask(Random random) {
    MockConsumer<?, ?> consumer = consumer();
    Settings settings =
        new Settings(SinkSettings.ALL, Map.of("buffer.bytes", "1048576", "block.action", "fail"));
    try (SinkLoop loop =
        new SinkLoop(settings, () -> store, contextOf(consumer), new TaskConsumer(consumer))) {
      loop.open(List.of(PARTITION));
      for (int polls = 1 + random.nextInt(12); polls > 0; polls--) {
        int from = (int) consumer.position(PARTITION);
        int to =
            consumer.paused().isEmpty() ? Math.min(log.size(), from + random.nextInt(9)) : from;
        consumer.seek(PARTITION, to);
        loop.put(log.subList(from, to));
        if (random.nextBoolean()) {
          OffsetAndMetadata read = new OffsetAndMetadata(consumer.position(PARTITION));
          committed = loop.committable(Map.of(PARTITION, read)).get(PARTITION);
        }
      }
    }
  }

  @SuppressWarnings("deprecation") // The oldest client has no other constructor.
  private MockConsumer<?, ?> consumer() {
    MockConsumer<?, ?> consumer = new MockConsumer<>(OffsetResetStrategy.EARLIEST);
    consumer.assign(List.of(PARTITION));
    consumer.updateBeginningOffsets(Map.of(PARTITION, 0L));
    consumer.updateEndOffsets(Map.of(PARTITION, (long) log.size()));
    consumer.seek(PARTITION, committed.offset());
    consumer.commitSync(Map.of(PARTITION, committed));
    return consumer;
  }

  private static SinkTaskContext contextOf(MockConsumer<?, ?> consumer) {
    InvocationHandler answers =
        (self, method, values) -> {
          switch (method.getName()) {
            case "pause" -> consumer.pause(List.of(PARTITION));
            case "resume" -> consumer.resume(List.of(PARTITION));
            case "offset" -> consumer.seek(PARTITION, (Long) values[1]);
            default -> {}
          }
          return method.getName().equals("assignment") ? Set.of(PARTITION) : null;
        };
    Class<SinkTaskContext> type = SinkTaskContext.class;
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answers));
  }
}
