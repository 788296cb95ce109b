package io.rowtide.source.emit;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The batches between the capture thread and {@code poll()}. Adding never blocks: capture asks for
 * room first, so that it goes on tending its connections while Connect is paused or slow.
 */
public final class Outbox {
  private record Batch(List<SourceRecord> records, long bytes) {}

  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private final long capacity;

  public Outbox(long capacity) {
    this.capacity = capacity;
  }

  public boolean hasRoom() {
    return bytes.get() < capacity;
  }

  void add(List<SourceRecord> records, long size) {
    bytes.addAndGet(size);
    batches.add(new Batch(records, size));
  }

  /** The next batch, or an empty list if none comes in time. */
  public List<SourceRecord> take(Duration wait) throws InterruptedException {
    Batch batch = batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
    if (batch == null) {
      return List.of();
    }
    bytes.addAndGet(-batch.bytes());
    return batch.records();
  }
}
