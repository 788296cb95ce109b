package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.source.capture.emit.CapturedTable;
import io.rowtide.source.capture.emit.EventRecord;
import io.rowtide.source.capture.index.TableIndex;
import io.rowtide.source.read.PageSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads every row, emits those that differ from the index, then deletes those that it did not see.
 */
final class ComparisonScan extends Scan {
  private static final Logger log = LoggerFactory.getLogger(ComparisonScan.class);

  /** A backlog may call for it many times over, so it waits for the stream to get through that. */
  private final LogPoint backlog;

  private final TableIndex index;
  private long beganMicros;
  private long differences;
  private @Nullable EventRecord last;

  /** Set once all rows have been read. */
  private @Nullable Shape sweeping;

  ComparisonScan(CapturedTable table, PageSize size, ScanContext context, LogPoint backlog) {
    super(table, List.of(), size, context);
    this.backlog = backlog;
    index = Objects.requireNonNull(index());
  }

  @Override
  boolean hasMoreToRead() {
    return sweeping == null && backlog.isPassed() && super.hasMoreToRead();
  }

  @Override
  void open(long began) {
    beganMicros = began;
    table.freshness().readingBegins(true);
    index.beginPass();
  }

  @Override
  Outcome emit(HeldChunk chunk) {
    Shape shape = chunk.chunk().shape();
    long timeMs = nowMs();
    List<Change> changes = new ArrayList<>();
    index.follow(shape);
    for (Row row : chunk.rows()) {
      TableIndex.Known known =
          index.note(
              row, false, key -> changes.add(Change.of(shape, Op.DELETE, key, null, timeMs)));
      if (known != TableIndex.Known.SAME) {
        changes.add(
            Change.of(
                shape,
                known == TableIndex.Known.DIFFERENT ? Op.UPDATE : Op.INSERT,
                null,
                row,
                timeMs));
      }
    }
    sendDifferences(changes);
    begun = true;
    List<String> next = chunk.chunk().next();
    if (next == null) {
      sweeping = shape;
    } else {
      cursor = next;
    }
    return Outcome.UNFINISHED;
  }

  @Override
  boolean isFinishing() {
    return sweeping != null;
  }

  /**
   * An entry that neither a chunk nor the stream has touched since the first read has lost its row.
   */
  @Override
  Outcome finish() {
    Shape shape = Objects.requireNonNull(sweeping);
    long timeMs = nowMs();
    List<Change> deletes = new ArrayList<>();
    index.follow(shape);
    boolean swept =
        index.sweep(
            size.rows(), key -> deletes.add(Change.of(shape, Op.DELETE, key, null, timeMs)));
    sendDifferences(deletes);
    if (!swept) {
      return Outcome.UNFINISHED;
    }
    Runnable claim = () -> table.freshness().compared(beganMicros);
    if (last == null) {
      claim.run();
    } else {
      context.receipts().expect(table, last, claim);
    }
    table.scanned(readMicros);
    log.info("Comparison of {} found {} rows changed or deleted.", table.id(), differences);
    return Outcome.DONE;
  }

  private void sendDifferences(List<Change> changes) {
    EventRecord sent = send(changes);
    last = sent == null ? last : sent;
    differences += changes.size();
  }
}
