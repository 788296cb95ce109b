package io.rowtide.source.method.query.job;

import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one kind of job for each table in turn, one to its end before the next. */
final class JobQueue {
  private static final long RETRY_MICROS = 250_000;
  private static final long WAIT_MICROS = 50_000;

  private static final class Slot {
    final QueryJob job;
    long notBeforeMicros;

    Slot(QueryJob job) {
      this.job = job;
    }
  }

  private final Map<PolledTable, Slot> queue = new LinkedHashMap<>();

  /** The job whose transaction is open. It goes on until that has ended. */
  private @Nullable Slot streaming;

  private boolean metChange;
  private boolean finishedOne;

  void offer(PolledTable table, Supplier<@Nullable QueryJob> next) {
    QueryJob job = queue.containsKey(table) ? null : next.get();
    if (job != null) {
      queue.put(table, new Slot(job));
    }
  }

  /**
   * Takes a step of the first job that can go on. A long read shows an older state than a new one,
   * so a table that is streaming in the other lane must wait.
   */
  boolean step(JobQueue other, long nowMicros) throws SQLException {
    Slot slot =
        streaming != null
            ? streaming
            : queue.values().stream()
                .filter(
                    next -> next.notBeforeMicros <= nowMicros && !other.isStreaming(next.job.table))
                .findFirst()
                .orElse(null);
    if (slot == null) {
      return false;
    }
    PolledTable table = slot.job.table;
    try {
      QueryJob.Outcome outcome = slot.job.takeStep();
      streaming = slot.job.isStreaming() ? slot : null;
      if (outcome == QueryJob.Outcome.DONE) {
        cancel(table);
        finishedOne = true;
      } else if (outcome == QueryJob.Outcome.WAITING) {
        slot.notBeforeMicros = nowMicros + WAIT_MICROS;
      }
    } catch (TableUnavailable unavailable) {
      metChange |= unavailable.isChanged();
      slot.notBeforeMicros = slot.job.work.now() + RETRY_MICROS;
      queue.remove(table);
      queue.put(table, slot);
    }
    return true;
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  private boolean isStreaming(PolledTable table) {
    return streaming != null && streaming.job.table.equals(table);
  }

  /** Whether a read has found the catalog out of date since this was last asked. */
  boolean takeMetChange() {
    boolean met = metChange;
    metChange = false;
    return met;
  }

  boolean takeFinishedOne() {
    boolean finished = finishedOne;
    finishedOne = false;
    return finished;
  }

  void cancel(PolledTable table) throws SQLException {
    streaming = isStreaming(table) ? null : streaming;
    Slot slot = queue.remove(table);
    if (slot != null) {
      slot.job.close();
    }
  }

  void cancelStream() throws SQLException {
    if (streaming != null) {
      cancel(streaming.job.table);
    }
  }
}
