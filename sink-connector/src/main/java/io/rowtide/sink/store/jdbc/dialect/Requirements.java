package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Checks what the sink needs of a server. Each method lists what is lacking, with the fix. */
public final class Requirements {
  private final Dialect dialect;

  Requirements(Dialect dialect) {
    this.dialect = dialect;
  }

  public List<String> ofServer() throws SQLException {
    return dialect.serverProblems();
  }

  /** For making mirrors in a schema, which may not exist yet. */
  public List<String> ofSchema(String schema) throws SQLException {
    return dialect.missingPrivileges(schema);
  }

  /** For reading and writing one of the ledger's tables, if it exists. */
  public List<String> ofLedger(TableId table) throws SQLException {
    if (dialect.catalog().query(SqlTemplate.LACKS_TABLE_PRIVILEGES, table, row -> 1).isEmpty()) {
      return List.of();
    }
    return List.of(
        grant("keep the ledger " + table, "SELECT, INSERT, UPDATE ON " + dialect.sql.quote(table)));
  }

  /** The fix, if a table could not be dropped for want of a privilege. */
  public Optional<String> ofRefusedDrop(String schema, SQLException failure) throws SQLException {
    return dialect.remedy(schema, failure);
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
