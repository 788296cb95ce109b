package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The server behind a connection.
 *
 * @param version its major and minor number
 * @param account the user, as GRANT names it
 */
record MySqlServerInfo(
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
    return new MySqlServerInfo(
        connection,
        MySqlServerFlavor.of(sessions.control().origin().engine()),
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
}
