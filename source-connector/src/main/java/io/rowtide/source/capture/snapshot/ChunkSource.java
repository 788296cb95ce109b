package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.TableId;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;

/** What snapshots need from an engine. */
public interface ChunkSource extends SourceClient {
  /**
   * Reads rows in one short transaction. The read must see every change that this task or an
   * earlier one has taken from the stream, and every change that the stream will never carry.
   *
   * @param after the key to go on from, as in {@link Chunk#next}; empty for the table's start
   * @param bytes the chunk ends early, after at least one row, once it holds this much
   */
  Chunk read(TableId table, List<String> after, int rows, long bytes)
      throws SQLException, InterruptedException, TableUnavailable;

  LogPoint now() throws SQLException;

  /** How far the stream has been read. */
  LogOffset offset();

  /** Whether no other task can have taken the stream over yet. */
  boolean ownsStream() throws SQLException;
}
