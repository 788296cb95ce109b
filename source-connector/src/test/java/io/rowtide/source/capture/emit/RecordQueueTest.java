package io.rowtide.source.capture.emit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;

class RecordQueueTest {
  private static final long BATCH_BYTES = 2 << 20;

  private static RecordQueue withTwoBatches(Map<String, String> config) {
    RecordQueue queue =
        new RecordQueue(
            new Settings(List.of(), config),
            new MemoryBudget(Long.MAX_VALUE).allocate(4 * BATCH_BYTES));
    for (int i = 0; i < 2; i++) {
      queue.add(
          List.of(
              new EventRecord(
                  Map.of(), Map.of(), "t", 0, SchemaAndValue.NULL, SchemaAndValue.NULL)),
          BATCH_BYTES,
          new Checkpoint(1, new LogOffset("", i, 0), "1", List.of()));
    }
    return queue;
  }

  @Test
  void connectGetsNoMoreUntilKafkaHasAcknowledged() throws InterruptedException {
    RecordQueue queue = withTwoBatches(Map.of());
    EventRecord first = (EventRecord) queue.take(Duration.ZERO).get(0);

    assertThat(queue.take(Duration.ZERO)).isEmpty();
    first.acknowledge();
    assertThat(queue.take(Duration.ZERO)).hasSize(1);
  }

  @Test
  void transactionsThatEndByTheClockAreNotWaitedFor() throws InterruptedException {
    RecordQueue queue = withTwoBatches(Map.of("transaction.boundary", "INTERVAL"));

    assertThat(queue.take(Duration.ZERO)).hasSize(1);
    assertThat(queue.take(Duration.ZERO)).hasSize(1);
  }
}
