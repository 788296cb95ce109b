package io.rowtide.source.engine.mysql.read;

import static java.util.stream.Collectors.toCollection;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Which server this is. Its GTIDs, which any user may read, name those that it has replicated. */
public final class MySqlServerIdentity {
  private static final String OF_MYSQL =
      "SELECT @@server_uuid, @@server_uuid, @@global.gtid_executed";
  private static final String OF_MARIADB =
      "SELECT CONCAT_WS(' ', @@server_id, @@hostname, @@port), @@server_id, CONCAT_WS(',', @@gtid_binlog_state, @@gtid_slave_pos)";

  /**
   * The server in MySQL's {@code uuid:intervals}, and in MariaDB's {@code domain-server-number}.
   */
  private static final Pattern MYSQL_WRITER = Pattern.compile("([\\p{XDigit}-]{36}):");

  private static final Pattern MARIADB_WRITER = Pattern.compile("\\d+-(\\d+)-\\d+");

  private MySqlServerIdentity() {}

  public static DatabaseIdentity read(ControlConnection control) throws SQLException {
    boolean mysql = control.origin().engine().equals(MySqlDatabase.MYSQL);
    return Sql.one(
        control.connection(),
        mysql ? OF_MYSQL : OF_MARIADB,
        row -> {
          Set<String> writers =
              (mysql ? MYSQL_WRITER : MARIADB_WRITER)
                  .matcher(row.getString(3))
                  .results()
                  .map(gtid -> gtid.group(1))
                  .collect(toCollection(HashSet::new));
          // Its own writes prove nothing: most MariaDB servers that stand alone have the id 1.
          writers.remove(row.getString(2));
          return DatabaseIdentity.of(row.getString(1), row.getString(2), writers);
        });
  }
}
