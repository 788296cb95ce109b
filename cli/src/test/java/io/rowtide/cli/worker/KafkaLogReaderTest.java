package io.rowtide.cli.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaLogReaderTest {
  private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

  @TempDir Path folder;

  @Test
  void aTornLastBatchEndsThePartition() throws IOException {
    segment(0, batch(0), batch(1));
    segment(2, batch(2), Arrays.copyOf(batch(3), 30));

    assertThat(offsets()).containsExactly(0L, 1L, 2L);
  }

  @Test
  void aDamagedBatchBeforeGoodOnesIsRefused() throws IOException {
    byte[] damaged = batch(1);
    damaged[damaged.length - 2] ^= 1;
    segment(0, batch(0), damaged, batch(2));

    assertThatThrownBy(this::offsets).hasMessageContaining("00000000000000000000.log is damaged");
  }

  @Test
  void aShortFileBeforeAnotherIsRefused() throws IOException {
    segment(0, batch(0), Arrays.copyOf(batch(1), 30));
    segment(2, batch(2));

    assertThatThrownBy(this::offsets).hasMessageContaining("00000000000000000000.log is damaged");
  }

  private List<Long> offsets() throws IOException {
    List<Long> offsets = new ArrayList<>();
    new KafkaLogReader(folder).read(ORDERS, record -> offsets.add(record.offset()));
    return offsets;
  }

  private static byte[] batch(long offset) {
    SimpleRecord record = new SimpleRecord(new byte[] {1, 2, 3});
    return Utils.toArray(MemoryRecords.withRecords(offset, Compression.NONE, record).buffer());
  }

  private void segment(long start, byte[]... batches) throws IOException {
    Path partition = Files.createDirectories(folder.resolve(ORDERS.toString()));
    try (OutputStream out =
        Files.newOutputStream(partition.resolve("%020d.log".formatted(start)))) {
      for (byte[] batch : batches) {
        out.write(batch);
      }
    }
  }
}
