package io.rowtide.source.method.log;

import io.rowtide.core.change.TableId;
import io.rowtide.source.capture.snapshot.ChunkSource;
import io.rowtide.source.read.ReadableTable;
import io.rowtide.source.read.TableUnavailable;
import java.sql.SQLException;
import java.util.Map;

/** What the full refresh of a table with no key needs from an engine. */
public interface KeylessSource extends ChunkSource {
  /** A table, for a read that opens at once. That read sees all that {@link #read} would. */
  ReadableTable rows(TableId table) throws SQLException, InterruptedException, TableUnavailable;

  /** Whether the stream shows that such a table has been written. */
  default boolean showsKeylessWrites() {
    return true;
  }

  /**
   * If it does not, then for each such table a text that changes some time after a write to it has
   * committed. It is only a hint, and a table may have none.
   */
  default Map<TableId, String> writeCounters() throws SQLException {
    return Map.of();
  }
}
