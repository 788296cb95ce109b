package io.rowtide.source.emit;

import java.time.Duration;
import java.util.ArrayList;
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

  private static final long SMALL_BYTES = 1 << 20;

  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private final long capacity;
  private volatile long askedNanos = System.nanoTime();

  public Outbox(long capacity) {
    this.capacity = capacity;
  }

  public boolean hasRoom() {
    return bytes.get() < capacity;
  }

  /** How long ago Connect last asked for records. It does not ask while it is paused. */
  public Duration sinceAsked() {
    return Duration.ofNanos(System.nanoTime() - askedNanos);
  }

  void add(List<SourceRecord> records, long size) {
    bytes.addAndGet(size);
    batches.add(new Batch(records, size));
  }

  /**
   * The next batch, joined by those behind it while it is small; or none, if none comes in time.
   */
  public List<SourceRecord> take(Duration wait) throws InterruptedException {
    askedNanos = System.nanoTime();
    List<SourceRecord> records = new ArrayList<>();
    long taken = 0;
    for (Batch batch = batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        batch != null;
        batch = taken < SMALL_BYTES ? batches.poll() : null) {
      records.addAll(batch.records());
      taken += batch.bytes();
    }
    bytes.addAndGet(-taken);
    return records;
  }
}
