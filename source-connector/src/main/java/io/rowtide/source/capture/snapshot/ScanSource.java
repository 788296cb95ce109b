package io.rowtide.source.capture.snapshot;

import io.rowtide.core.change.Row;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What a capture method supplies to one scan: the rows to read, and what follows from its end. */
public interface ScanSource {
  /**
   * Reads the next chunk. It must see every change to the table that has been emitted.
   *
   * @param after the key to go on from, as in {@link Chunk#next}; empty for the start
   * @param oneRow whether to read a single row, in place of as many as suit the table
   * @return empty if the scan must wait for something. It keeps its place, and is asked again.
   */
  Optional<Chunk> read(List<String> after, boolean oneRow)
      throws SQLException, InterruptedException, TableUnavailable;

  /** How many of the table's rows suit one step. */
  int chunkRows();

  /** How many rows were read for the latest chunk, with any that were left out of it. */
  default int rowsRead(Chunk latest) {
    return latest.rows().size();
  }

  /** Called when the first chunk has been read, by a query that began at this time. */
  default void opened(long beganMicros) {}

  /** Called when a chunk has been emitted, as so many changes. */
  default void emitted(int changes) {}

  /** Called once a checkpoint may say that the scan is done. */
  default void finished() {}

  /** Called if the scan is ended early. */
  default void cancelled() {}

  /** Whether it reads a table with no condition, so that the catalog's estimate is its total. */
  default boolean readsEveryRow() {
    return true;
  }

  /** Whether the application has flagged a row as deleted. */
  default boolean isSoftDeleted(Row row) {
    return false;
  }

  /** Whether rows are only ever added, having no key by which to change them. */
  default boolean isAppendOnly() {
    return false;
  }

  /**
   * Whether a snapshot that is cut short goes on from its last chunk. If not, the offset keeps no
   * cursor for it, and the last chunk must be empty only if all were.
   */
  default boolean isResumable() {
    return true;
  }
}
