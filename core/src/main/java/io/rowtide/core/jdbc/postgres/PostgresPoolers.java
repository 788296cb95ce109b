package io.rowtide.core.jdbc.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import org.postgresql.PGConnection;

/** Finds out whether a connection pooler stands before the server. It sets nothing there. */
final class PostgresPoolers {
  private static final int ROUNDS = 8;

  private PostgresPoolers() {}

  /** A pooler makes up the process id that it gives at login, having no server session yet. */
  static boolean isBehindOne(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getBackendPID() != serverProcess(connection);
  }

  /**
   * Whether two connections fail to keep a server session each, as under transaction pooling. The
   * order of the turns shows it whether the pooler lends its latest session first or its oldest.
   */
  static boolean sharesSessions(Connection one, Connection other) throws SQLException {
    Set<Integer> ofOne = new HashSet<>();
    Set<Integer> ofOther = new HashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      ofOne.add(serverProcess(one));
      ofOther.add(serverProcess(other));
      ofOther.add(serverProcess(other));
    }
    return ofOne.size() > 1 || ofOther.size() > 1 || ofOne.equals(ofOther);
  }

  /** A plain statement, which the driver never prepares on the server. */
  private static int serverProcess(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_catalog.pg_backend_pid()")) {
      row.next();
      return row.getInt(1);
    }
  }
}
