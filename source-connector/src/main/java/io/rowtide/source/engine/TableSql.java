package io.rowtide.source.engine;

import io.rowtide.core.change.Shape;
import io.rowtide.source.read.RowStream;
import io.rowtide.source.read.Select;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * An engine's SQL for reading one table, view or query, as that was last described. {@link
 * TableReader} calls these methods in the order in which they stand here.
 */
public interface TableSql {
  /** Tells whether the columns are still as they were described. */
  interface Check {
    boolean isUnchanged(Connection connection) throws SQLException;
  }

  Shape shape();

  /** Begins the read's transaction. Returns false, with none open, if none can be had just now. */
  default boolean begin(Connection reader, Select select) throws SQLException {
    return true;
  }

  /** Checks the description, and takes a lock that keeps the answer true for the transaction. */
  default boolean isUnchangedBeforeQuery(Connection reader) throws SQLException {
    return true;
  }

  /** Runs the query. The stream is closed only if it was read to its end. */
  RowStream query(Connection reader, Select select) throws SQLException;

  /** Checks the description on an engine where only a running statement keeps a table as it is. */
  default boolean isUnchangedDuringQuery() throws SQLException {
    return true;
  }

  /** Whether the query failed because the table is no longer as it was described. */
  default boolean isCausedByChange(SQLException failure) throws SQLException {
    return false;
  }
}
