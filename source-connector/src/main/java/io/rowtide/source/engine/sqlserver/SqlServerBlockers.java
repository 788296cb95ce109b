package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.client.Blocker;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.Wait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Finds the sessions that capture waits for. The login needs VIEW SERVER STATE to see them. */
final class SqlServerBlockers {
  /** Whoever has locked a row against readers also has an intent lock on its table. */
  private static final String LOCKING =
      """
      SELECT DISTINCT l.request_owner_id, s.session_id, s.login_name, DB_NAME()
      FROM sys.dm_tran_locks l JOIN sys.dm_exec_sessions s ON s.session_id = l.request_session_id
        JOIN sys.objects o ON o.object_id = l.resource_associated_entity_id
      WHERE l.resource_type = 'OBJECT' AND l.resource_database_id = DB_ID() AND l.request_status = 'GRANT'
        AND l.request_mode IN ('IX', 'SIX', 'X', 'Sch-M') AND SCHEMA_NAME(o.schema_id) = ? AND o.name = ?
      ORDER BY s.session_id""";

  private static final String WRITERS =
      """
      SELECT d.transaction_id, s.session_id, s.login_name, DB_NAME()
      FROM sys.dm_tran_database_transactions d
        JOIN sys.dm_tran_session_transactions t ON t.transaction_id = d.transaction_id
        JOIN sys.dm_exec_sessions s ON s.session_id = t.session_id
      WHERE d.database_id = DB_ID() AND d.database_transaction_type = 1 ORDER BY s.session_id""";

  private SqlServerBlockers() {}

  static BlockerSearch search(Connection connection, Wait wait) throws SQLException {
    return BlockerSearch.of(
        switch (wait.subject()) {
          case TABLE ->
              Sql.list(
                  connection,
                  LOCKING,
                  SqlServerBlockers::session,
                  wait.requireTable().schema(),
                  wait.requireTable().name());
          case WRITERS -> Sql.list(connection, WRITERS, SqlServerBlockers::session);
          case COMMITS -> List.of();
        });
  }

  private static Blocker session(ResultSet row) throws SQLException {
    int id = row.getInt(2);
    return new Blocker(
        row.getString(1),
        Blocker.name("session " + id, row.getString(3), row.getString(4)),
        "run KILL " + id);
  }
}
