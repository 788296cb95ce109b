package io.rowtide.source.capture.metrics;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.TableBatch;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.source.capture.offset.TableState;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Only the capture thread counts, so no count needs to be atomic. */
@SuppressWarnings("EnumOrdinal") // It only indexes an array that is never stored.
public final class TableMeter implements SourceTableMXBean {
  private final LongSupplier clockMicros;
  private final AtomicLongArray events = new AtomicLongArray(Op.values().length);
  private final long beganMicros;

  private volatile @Nullable TableState delivered;
  private volatile double intervalSeconds;
  private final AtomicLong skips = new AtomicLong();
  private volatile boolean held;

  TableMeter(LongSupplier clockMicros) {
    this.clockMicros = clockMicros;
    beganMicros = clockMicros.getAsLong();
  }

  public void count(TableBatch batch) {
    for (Change change : batch.changes()) {
      int op = change.op().ordinal();
      events.setRelease(op, events.getPlain(op) + 1);
    }
  }

  public void runsEvery(double seconds) {
    intervalSeconds = seconds;
  }

  public void setHeld(boolean value) {
    held = value;
  }

  /** Notes that some of the table's changes will pass, and a snapshot take their place. */
  public void countSkip() {
    skips.incrementAndGet();
  }

  boolean isHeld() {
    return held;
  }

  void delivered(TableState state) {
    delivered = state;
  }

  boolean awaitsSnapshot() {
    TableState state = delivered;
    return state == null || state.cursor() != null;
  }

  @Override
  public String getState() {
    return held ? "held" : awaitsSnapshot() ? "snapshotting" : "streaming";
  }

  @Override
  public long getSkipsTotal() {
    return skips.get();
  }

  @Override
  public double getLagSeconds() {
    TableState state = delivered;
    long asOf = state == null || state.asOf() == 0 ? beganMicros : state.asOf();
    return Math.max(0, clockMicros.getAsLong() - asOf) / 1e6;
  }

  @Override
  public double getIntervalSeconds() {
    return intervalSeconds;
  }

  @Override
  public long getSnapshotRows() {
    return progress().rows();
  }

  @Override
  public long getSnapshotEstimatedRows() {
    return progress().total();
  }

  @Override
  public double getSnapshotRowsPerSecond() {
    return progress().sent().rowsPerSecond(clockMicros.getAsLong() / 1000);
  }

  @Override
  public double getSnapshotSecondsLeft() {
    SnapshotProgress progress = progress();
    OptionalLong left =
        progress.sent().secondsLeft(progress.total(), clockMicros.getAsLong() / 1000);
    return left.isPresent() ? (double) left.getAsLong() : progress.underWay() ? Double.NaN : 0;
  }

  private SnapshotProgress progress() {
    TableState state = delivered;
    return state == null ? SnapshotProgress.NONE : state.progress();
  }

  @Override
  public long getReadsTotal() {
    return events.get(Op.SNAPSHOT.ordinal());
  }

  @Override
  public long getInsertsTotal() {
    return events.get(Op.INSERT.ordinal());
  }

  @Override
  public long getUpdatesTotal() {
    return events.get(Op.UPDATE.ordinal());
  }

  @Override
  public long getDeletesTotal() {
    return events.get(Op.DELETE.ordinal());
  }

  @Override
  public long getTruncatesTotal() {
    return events.get(Op.TRUNCATE.ordinal());
  }
}
