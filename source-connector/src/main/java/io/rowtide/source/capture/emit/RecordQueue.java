package io.rowtide.source.capture.emit;

import io.rowtide.core.memory.MemoryBudget;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.metrics.SourceMeter;
import io.rowtide.source.capture.offset.Checkpoint;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The batches between the capture thread and Kafka. Adding never blocks: capture asks for room
 * first, so that it goes on tending its connections while Connect is paused or slow.
 *
 * <p>Connect keeps each record, with its bytes, until Kafka acknowledges it. The producer bounds
 * only what is left of those after compression, which can be a fiftieth, so they are bounded here.
 */
public final class RecordQueue implements AutoCloseable {
  private record Queued(List<SourceRecord> records, long bytes, Checkpoint checkpoint) {}

  private record InFlight(EventRecord last, long bytes, Checkpoint checkpoint) {}

  private static final long SMALL_BYTES = 1 << 20;
  private static final long NAP_MS = 2;

  private final BlockingQueue<Queued> batches = new LinkedBlockingQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private final MemoryBudget.Allocation memory;

  /** Connect then acknowledges nothing until the interval ends. */
  private final boolean commitsByInterval;

  private final SourceMeter meter;
  private volatile long askedNanos = System.nanoTime();

  private final Deque<InFlight> unacknowledged = new ArrayDeque<>();
  private long unacknowledgedBytes;

  /** A quarter of the task's memory may wait for Connect, and another quarter for Kafka. */
  public RecordQueue(Settings settings, MemoryBudget.Allocation memory) {
    this.memory = memory;
    commitsByInterval =
        settings.connectSetting("transaction.boundary").equalsIgnoreCase("interval");
    meter = new SourceMeter(settings);
  }

  public SourceMeter meter() {
    return meter;
  }

  public boolean hasRoom() {
    return bytes.get() < capacity();
  }

  public boolean isEmpty() {
    return batches.isEmpty();
  }

  /** How long ago Connect last asked for records. It does not ask while it is paused. */
  public Duration sinceAsked() {
    return Duration.ofNanos(System.nanoTime() - askedNanos);
  }

  void add(List<SourceRecord> records, long size, Checkpoint checkpoint) {
    bytes.addAndGet(size);
    batches.add(new Queued(records, size, checkpoint));
  }

  /**
   * The next batch, joined by those behind it while it is small; or none, if none comes in time or
   * Kafka is behind.
   */
  public List<SourceRecord> take(Duration wait) throws InterruptedException {
    long began = System.nanoTime();
    for (settle(); !commitsByInterval && unacknowledgedBytes >= capacity(); settle()) {
      if (System.nanoTime() - began >= wait.toNanos()) {
        return List.of();
      }
      Thread.sleep(NAP_MS);
    }
    askedNanos = System.nanoTime();
    List<SourceRecord> records = new ArrayList<>();
    long taken = 0;
    for (Queued batch = batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        batch != null;
        batch = taken < SMALL_BYTES ? batches.poll() : null) {
      records.addAll(batch.records());
      taken += batch.bytes();
      EventRecord last = (EventRecord) records.get(records.size() - 1);
      unacknowledged.add(new InFlight(last, batch.bytes(), batch.checkpoint()));
    }
    unacknowledgedBytes += taken;
    bytes.addAndGet(-taken);
    return records;
  }

  @Override
  public void close() {
    meter.close();
    memory.close();
  }

  private long capacity() {
    return memory.limit() / 4;
  }

  /** A batch's last record stands for all of it, which is near enough for memory and metrics. */
  private void settle() {
    InFlight latest = null;
    while (!unacknowledged.isEmpty() && unacknowledged.element().last().isAcknowledged()) {
      latest = unacknowledged.remove();
      unacknowledgedBytes -= latest.bytes();
    }
    memory.hold(bytes.get() + (commitsByInterval ? 0 : unacknowledgedBytes));
    if (latest != null) {
      meter.delivered(latest.checkpoint());
    }
  }
}
