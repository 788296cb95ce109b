package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The server behind a connection, and what it and the user need for the binlog to be read whole.
 *
 * @param version its major and minor number
 * @param account the user, as GRANT names it
 */
record MySqlServerInfo(
    Database database,
    Connection connection,
    MySqlServerFlavor flavor,
    List<Integer> version,
    String account,
    Map<String, String> variables) {

  /** The binlog's end, and the databases that the server logs alone or leaves out. */
  record Status(MySqlBinlogPosition end, String only, String except) {}

  static MySqlServerInfo read(SourceSessions sessions) throws SQLException {
    Connection connection = sessions.connection();
    Map<String, String> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    variables.putAll(
        Sql.map(
            connection,
            "SHOW GLOBAL VARIABLES",
            row -> row.getString(1),
            row -> String.valueOf(row.getString(2))));
    List<Integer> version =
        Stream.of(variables.getOrDefault("version", "0.0").split("\\D+", 3))
            .limit(2)
            .map(Integer::valueOf)
            .toList();
    boolean mariaDb = sessions.control().origin().engine().equals(MySqlDatabase.MARIADB);
    return new MySqlServerInfo(
        sessions.database(),
        connection,
        mariaDb ? new MariaDbFlavor() : new MySqlFlavor(),
        version,
        MySqlCatalogReader.account(sessions),
        variables);
  }

  String variable(String name) {
    return variables.getOrDefault(name, "");
  }

  String identity() {
    return variable(flavor.traits().identityVariable());
  }

  Status status() throws SQLException {
    return Sql.one(
        connection,
        flavor.statusStatement(version),
        row ->
            new Status(
                new MySqlBinlogPosition(row.getString(1), row.getLong(2)),
                row.getString(3),
                row.getString(4)));
  }

  List<String> files() throws SQLException {
    return Sql.texts(connection, "SHOW BINARY LOGS");
  }

  /** The size of a file that the server has finished with; empty for any other. */
  Optional<Long> closedSize(String file) throws SQLException {
    List<MySqlBinlogPosition> ends =
        Sql.list(
            connection,
            "SHOW BINARY LOGS",
            row -> new MySqlBinlogPosition(row.getString(1), row.getLong(2)));
    return ends.stream()
        .limit(Math.max(0, ends.size() - 1))
        .filter(end -> end.file().equals(file))
        .map(MySqlBinlogPosition::position)
        .findAny();
  }

  /** Returns whether the server is one whose binlog the other checks can look at. */
  boolean checkSetup(Problems problems) throws SQLException {
    MySqlServerFlavor.Traits traits = flavor.traits();
    List<Integer> oldest = traits.oldestVersion();
    int age = Objects.equals(version.get(0), oldest.get(0)) ? 1 : 0;
    if (version.get(age) < oldest.get(age)) {
      problems.add(
          Login.URL,
          "The server's version is %s. Upgrade it to %s.%s or later."
              .formatted(variable("version"), oldest.get(0), oldest.get(1)));
      return false;
    }
    for (MySqlServerFlavor.Variable variable : traits.variables()) {
      String value = variable(variable.name());
      if (!value.equalsIgnoreCase(variable.wanted())) {
        problems.add(
            Login.URL,
            "%s is '%s', and must be '%s'. %s On a managed service, set it among the server's parameters or flags."
                .formatted(variable.name(), value, variable.wanted(), variable.remedy()));
      }
    }
    if (Sql.exists(connection, traits.unloggedReplicaQuery())) {
      problems.add(
          Login.URL,
          "The server is a replica that does not log what it applies. Put log_slave_updates in its option file and restart it, or connect to its primary.");
    }
    return variable("log_bin").equals("ON");
  }

  void checkAccess(BinlogEndpoint endpoint, Problems problems)
      throws SQLException, InterruptedException {
    String grant =
        " Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s;".formatted(account);
    try {
      BinlogStream.creationOf(endpoint, status().end().file());
    } catch (SQLException failure) {
      boolean denied =
          MySqlCatalogReader.lacksPrivilege(failure)
              || Login.keyAtFault(failure).equals(Login.PASSWORD);
      problems.add(
          denied ? Login.USER : Login.URL,
          "Cannot read the binlog: " + database.describe(failure) + (denied ? grant : ""));
    }
  }

  /** The tables whose changes the server logs. The problems name the others. */
  List<MySqlTable> checkFilters(Status status, List<MySqlTable> tables, Problems problems) {
    List<String> only = List.of(status.only().split(",", -1));
    List<String> except = List.of(status.except().split(",", -1));
    List<MySqlTable> logged = new ArrayList<>();
    for (MySqlTable table : tables) {
      String schema = table.shape().table().schema();
      if (status.only().isEmpty() ? except.contains(schema) : !only.contains(schema)) {
        TableRefusal.manual(
                "the server does not log the database %s.".formatted(schema),
                "take binlog-do-db and binlog-ignore-db out of its option file, and restart it")
            .addTo(problems, SourceSettings.TABLES.key(), table.shape().table());
      } else {
        logged.add(table);
      }
    }
    return logged;
  }
}
