package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;

/** The privilege checks and fixes that engines with the standard's GRANT share. */
public final class TargetPrivileges {
  private final Dialect dialect;

  TargetPrivileges(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * What the user lacks to read and write one of the ledger's tables, if it exists, with the fix.
   */
  public List<String> missingOnLedger(TableId table) throws SQLException {
    if (dialect.catalog().query(SqlTemplate.LACKS_TABLE_PRIVILEGES, table, row -> 1).isEmpty()) {
      return List.of();
    }
    return List.of(
        grant("keep the ledger " + table, "SELECT, INSERT, UPDATE ON " + dialect.sql.quote(table)));
  }

  /** For an engine: the message for a privilege that the standard's GRANT gives. */
  public String grant(String purpose, String privilege) throws SQLException {
    return "The user cannot %s. Run: GRANT %s TO %s;".formatted(purpose, privilege, user());
  }

  /** For an engine: the standard's current user, quoted. */
  public String user() throws SQLException {
    return Sql.one(
        dialect.connection, "SELECT current_user", row -> dialect.sql.quote(row.getString(1)));
  }
}
