package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.TargetTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What exists in the target. */
public interface Catalog {
  /** Where a table goes whose name has no schema; empty if the connection has no such place. */
  Optional<String> currentSchema() throws SQLException;

  boolean hasSchema(String schema) throws SQLException;

  /** A foreign key, and the table that has it. */
  record ForeignKey(TableId table, String name) {}

  /**
   * The foreign keys from or to a table by which a write to one table changes rows of another.
   *
   * @param thorough false if those to it may be left out, where finding them means opening every
   *     table
   */
  default List<ForeignKey> cascades(TableId table, boolean thorough) throws SQLException {
    return List.of();
  }

  /** The statement that a table needs before a rollback undoes writes to it, if it needs one. */
  default Optional<String> makeTransactional(TableId table) throws SQLException {
    return Optional.empty();
  }

  /**
   * The names of the replication slots and triggers through which Rowtide may be capturing a table.
   */
  default List<String> captureObjects(TableId table) throws SQLException {
    return List.of();
  }

  Optional<TargetTable> inspect(TableId table) throws SQLException;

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
