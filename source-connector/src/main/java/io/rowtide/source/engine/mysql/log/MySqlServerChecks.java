package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** What the server and the user need for the binlog to be read, and to be whole. */
record MySqlServerChecks(MySqlServerInfo server, MySqlDatabase database) {

  /** Returns whether the server is one whose binlog the other checks can look at. */
  boolean checkSetup(Problems problems) throws SQLException {
    MySqlServerFlavor.Traits traits = server.flavor().traits();
    List<Integer> oldest = traits.oldestVersion();
    int age = Objects.equals(server.version().get(0), oldest.get(0)) ? 1 : 0;
    if (server.version().get(age) < oldest.get(age)) {
      problems.add(
          Login.URL,
          "The server's version is %s. Upgrade it to %s.%s or later."
              .formatted(server.variable("version"), oldest.get(0), oldest.get(1)));
      return false;
    }
    for (MySqlServerFlavor.Variable variable : traits.variables()) {
      String value = server.variable(variable.name());
      if (!value.equalsIgnoreCase(variable.wanted())) {
        problems.add(
            Login.URL,
            "%s is '%s', and must be '%s'. %s On a managed service, set it among the server's parameters or flags."
                .formatted(variable.name(), value, variable.wanted(), variable.remedy()));
      }
    }
    if (Sql.exists(server.connection(), traits.unloggedReplicaQuery())) {
      problems.add(
          Login.URL,
          "The server is a replica that does not log what it applies. Put log_slave_updates in its option file and restart it, or connect to its primary.");
    }
    return server.variable("log_bin").equals("ON");
  }

  void checkAccess(BinlogEndpoint endpoint, Problems problems)
      throws SQLException, InterruptedException {
    String grant =
        " Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s;"
            .formatted(server.account());
    try {
      BinlogStream.creationOf(endpoint, server.status().end().file());
    } catch (SQLException failure) {
      boolean denied =
          MySqlCatalogReader.lacksPrivilege(failure)
              || Login.keyAtFault(failure).equals(Login.PASSWORD);
      problems.add(
          denied ? Login.USER : Login.URL,
          "Cannot read the binlog: " + database.describe(failure) + (denied ? grant : ""));
    }
  }

  void checkFilters(MySqlServerInfo.Status status, List<MySqlTable> tables, Problems problems) {
    List<String> only = List.of(status.only().split(",", -1));
    List<String> except = List.of(status.except().split(",", -1));
    for (MySqlTable table : tables) {
      String schema = table.shape().table().schema();
      if (status.only().isEmpty() ? except.contains(schema) : !only.contains(schema)) {
        problems.add(
            SourceSettings.TABLES,
            "The server does not log the database %s. Take binlog-do-db and binlog-ignore-db out of its option file and restart it, or leave that database out of tables."
                .formatted(schema));
      }
    }
  }
}
