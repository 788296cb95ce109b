package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * What differs between servers.
 *
 * @param version as in 80400 for 8.4.0
 * @param packetBytes the longest statement that it takes
 */
public record MySqlServerTraits(
    boolean isMariaDb, int version, long packetBytes, boolean caselessTables) {
  static MySqlServerTraits behind(Connection connection) throws SQLException {
    boolean isMariaDb = MySqlDatabase.engineOf(connection).equals(MySqlDatabase.MARIADB);
    return Sql.one(
        connection,
        "SELECT VERSION(), @@max_allowed_packet, @@lower_case_table_names",
        row ->
            new MySqlServerTraits(
                isMariaDb, number(row.getString(1)), row.getLong(2), row.getInt(3) != 0));
  }

  String engine() {
    return isMariaDb ? MySqlDatabase.MARIADB : MySqlDatabase.MYSQL;
  }

  /** MySQL has its {@link #collation} from 8.0.17. */
  boolean isSupported() {
    return version >= (isMariaDb ? 10_11_00 : 8_00_17);
  }

  boolean hasVectors() {
    return version >= (isMariaDb ? 11_07_00 : 9_00_00);
  }

  /** The one under which text is equal only if identical. utf8mb4_bin ignores trailing spaces. */
  String collation() {
    return isMariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
  }

  private static int number(String version) {
    return Arrays.stream(version.split("\\D+", 4))
        .limit(3)
        .mapToInt(Integer::parseInt)
        .reduce(0, (high, low) -> high * 100 + low);
  }
}
