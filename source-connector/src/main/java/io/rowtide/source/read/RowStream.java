package io.rowtide.source.read;

import io.rowtide.core.change.Row;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of one query, in a transaction that lasts until it is closed. */
public interface RowStream extends AutoCloseable {
  /** Null at the end. A result with a limit or with keys may give up at a locked row. */
  @Nullable Row next() throws SQLException, TableUnavailable;

  /**
   * The ordering columns of the row last given, as text that the engine can go on from. It is empty
   * if the engine can only begin again.
   */
  List<String> position() throws SQLException;

  /** Before the end this costs the connection: no engine can cut a result short otherwise. */
  @Override
  void close() throws SQLException;
}
