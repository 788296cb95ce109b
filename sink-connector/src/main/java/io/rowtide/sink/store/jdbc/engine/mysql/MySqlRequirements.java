package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The version, state and privileges that the sink needs of MySQL or MariaDB. */
final class MySqlRequirements implements Requirements {
  /** Access denied to a database, a table or a column. */
  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);

  /**
   * Each privilege, and a statement that needs it. Their tables do not exist, so none takes effect,
   * and the server judges as it will later, with roles and wildcards.
   */
  private static final Map<String, String> PROBES =
      new TreeMap<>(
          Map.of(
              "SELECT", "SELECT 1 FROM %1$s",
              "INSERT", "INSERT INTO %1$s VALUES ()",
              "UPDATE", "UPDATE %1$s SET c = 1",
              "DELETE", "DELETE FROM %1$s",
              "ALTER", "ALTER TABLE %1$s ADD c int",
              "CREATE", "CREATE TABLE %2$s LIKE %1$s",
              "CREATE TEMPORARY TABLES", "CREATE TEMPORARY TABLE %2$s LIKE %1$s"));

  private final Connection connection;
  private final Statements sql;
  private final ServerTraits server;

  MySqlRequirements(Connection connection, Statements sql, ServerTraits server) {
    this.connection = connection;
    this.sql = sql;
    this.server = server;
  }

  @Override
  public List<String> ofServer() throws SQLException {
    if (!server.isSupported()) {
      return List.of("The target is too old. Upgrade it to MySQL 8.0.17, MariaDB 10.11 or later.");
    }
    List<String> lacking = new ArrayList<>();
    if (holds("CONCAT(@@read_only) NOT IN ('0', 'OFF')")) {
      lacking.add(
          "The target is read-only. If it is a replica, connect to its primary. If not, run: SET GLOBAL read_only = OFF;");
    }
    if (holds("@@log_bin AND @@binlog_format = 'STATEMENT'")) {
      lacking.add(
          "The target logs statements, and so refuses writes at READ COMMITTED. Run: SET GLOBAL binlog_format = 'ROW';");
    }
    return lacking;
  }

  @Override
  public List<String> ofSchema(String schema) throws SQLException {
    String absent = sql.quote(new TableId(schema, "_rowtide_probe"));
    String unmade = sql.quote(new TableId(schema, "_rowtide_probe_copy"));
    List<String> denied = new ArrayList<>();
    for (Map.Entry<String, String> probe : PROBES.entrySet()) {
      if (isDenied(probe.getValue().formatted(absent, unmade))) {
        denied.add(probe.getKey());
      }
    }
    return denied.isEmpty()
        ? List.of()
        : List.of(grant("keep mirrors", String.join(", ", denied), schema));
  }

  /** The privileges on the database cover it. */
  @Override
  public List<String> ofLedger(TableId table) {
    return List.of();
  }

  @Override
  public Optional<String> ofRefusedDrop(String schema, SQLException failure) throws SQLException {
    return DENIED.contains(failure.getErrorCode())
        ? Optional.of(grant("stage a full refresh", "DROP", schema))
        : Optional.empty();
  }

  private String grant(String purpose, String privileges, String schema) throws SQLException {
    return "The user cannot %s in database %s. Run: GRANT %s ON %s.* TO %s;"
        .formatted(purpose, schema, privileges, sql.quote(schema), account());
  }

  private boolean isDenied(String statement) throws SQLException {
    try {
      Sql.execute(connection, statement);
      return false;
    } catch (SQLException failure) {
      if (String.valueOf(failure.getSQLState()).startsWith("08")) {
        throw failure;
      }
      return DENIED.contains(failure.getErrorCode());
    }
  }

  private boolean holds(String condition) throws SQLException {
    return Sql.one(connection, "SELECT " + condition, row -> row.getBoolean(1));
  }

  private String account() throws SQLException {
    String account = Sql.one(connection, "SELECT CURRENT_USER()", row -> row.getString(1));
    int at = account.lastIndexOf('@');
    return sql.quote(account.substring(0, at)) + "@" + sql.quote(account.substring(at + 1));
  }
}
