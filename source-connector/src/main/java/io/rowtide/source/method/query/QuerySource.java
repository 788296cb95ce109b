package io.rowtide.source.method.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.JdbcSourceClient;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What query capture needs from an engine. */
public interface QuerySource extends JdbcSourceClient {

  /** Tells this database from others, as far as the user may know. */
  DatabaseIdentity identity() throws SQLException;

  /** The chosen tables and views. When validating, slips in the settings are problems too. */
  List<QueryTable> tables(Problems problems, boolean validating) throws SQLException;

  /** Describes a user's SELECT. It is empty, and the problems say why, if it cannot be captured. */
  Optional<QueryTable> query(TableId name, String sql, Problems problems) throws SQLException;

  /** Begins the name of a prepared transaction that had another name until it was prepared. */
  String PREPARED = "prepared ";

  /** Names for the transactions that are open and may yet write. Empty if they cannot be seen. */
  Set<String> openTransactions() throws SQLException;
}
