package io.rowtide.source.method.log;

import io.rowtide.source.capture.metrics.RetainedLog;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.snapshot.LogPoint;
import io.rowtide.source.catalog.CapturableTables;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.partition.PartitionLayout;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;

/** A database's stream of changes: its log, or a shadow table that triggers fill. */
public interface LogSource extends KeylessSource {
  /** Throws if the first {@link #checkCatalog} would install something in the wrong database. */
  default void checkDatabase(Supplier<Optional<Checkpoint>> last) throws SQLException {}

  /** Describes the chosen tables and makes the log carry them. It also notices a dead stream. */
  CapturableTables checkCatalog() throws SQLException;

  /** Whether the last {@link #checkCatalog} has been found out of date. Asked at every step. */
  boolean isCatalogStale() throws SQLException;

  /** Starts the stream at the present, for a new lineage. */
  void startAfresh() throws SQLException, InterruptedException;

  /**
   * Starts the stream just after an offset, unless that would skip or invent changes.
   *
   * @param isFrontier whether it is known that nothing past the offset was ever emitted
   */
  Optional<ResumeFailure> resume(LogOffset offset, boolean isFrontier)
      throws SQLException, InterruptedException;

  /**
   * Whether {@link #resume} found the offset stale: this connector has released the log past it.
   * The stream then goes on from there. What it skipped is in Kafka, but the snapshots that it
   * called for are forgotten.
   */
  default boolean hasSkipped() {
    return false;
  }

  /**
   * Whether the stream has the statements that change partitions. If not, the catalog shows those.
   */
  default boolean logsPartitionDdl() {
    return false;
  }

  /** The partitions of a table of the last {@link #checkCatalog}, if ranges stand for them. */
  default Optional<PartitionLayout> partitionsOf(SourceTable table) throws SQLException {
    return table.partitions();
  }

  /** Reads one message of the log. Returns false, at once, if none is waiting. */
  boolean poll(LogListener listener) throws SQLException, InterruptedException;

  /** A point that is passed only once the changes committed by now have been read. */
  default LogPoint present() throws SQLException {
    return now();
  }

  default RetainedLog retainedLog() throws SQLException {
    return RetainedLog.NOTHING;
  }

  /** Lets the database discard its log up to an offset that Connect has stored. */
  void release(LogOffset stored);
}
