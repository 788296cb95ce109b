package io.rowtide.sink.dialect;

import io.rowtide.core.change.TableId;
import java.sql.SQLException;
import java.util.Optional;

/** What exists in the target. */
public interface Catalog {
  /** Where a table goes whose name has no schema; empty if the connection has no such place. */
  Optional<String> currentSchema() throws SQLException;

  boolean hasSchema(String schema) throws SQLException;

  Optional<Table> inspect(TableId table) throws SQLException;

  /**
   * Text that changes when the table's columns or keys do, and is empty if there is no such table.
   * Every transaction asks, so its cost must not grow with the number of tables.
   */
  String fingerprint(TableId table) throws SQLException;

  /** Whether the fingerprint also changes when the table is truncated or replaced. */
  default boolean showsTruncates() {
    return false;
  }
}
