package io.rowtide.sink.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.stage.Fragment;
import java.sql.SQLException;
import java.util.Optional;

/** What exists in the target. */
public interface Catalog {
  /** Where a table goes whose name has no schema; empty if the connection has no such place. */
  Optional<String> currentSchema() throws SQLException;

  boolean hasSchema(String schema) throws SQLException;

  Optional<Table> inspect(TableId table) throws SQLException;

  /**
   * A cheap expression whose text changes when the table's columns or keys do, or it is truncated
   * or replaced. It is the empty string if there is no such table.
   */
  Fragment fingerprint(TableId table);
}
