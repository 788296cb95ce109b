package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What the sink needs of a server. Each method lists what is lacking, with the fix. */
public interface Requirements {
  List<String> ofServer() throws SQLException;

  /** For making mirrors in a schema, which may not exist yet. */
  List<String> ofSchema(String schema) throws SQLException;

  /** For reading and writing one of the ledger's tables, if it exists. */
  List<String> ofLedger(TableId table) throws SQLException;

  /**
   * The fix, if a table could not be dropped for want of a privilege. Only a full refresh needs it.
   */
  default Optional<String> ofRefusedDrop(String schema, SQLException failure) throws SQLException {
    return Optional.empty();
  }
}
