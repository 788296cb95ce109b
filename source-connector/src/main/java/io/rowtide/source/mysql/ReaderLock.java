package io.rowtide.source.mysql;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A named lock that makes one task at a time the reader for a prefix, as a slot does elsewhere. It
 * locks no table, and goes with its connection. A second lock shows whose it is.
 */
record ReaderLock(Connection control, String prefix, String connector) {

  void acquire() throws SQLException {
    if (!Sql.one(
        control,
        "SELECT GET_LOCK(?, 2) AND GET_LOCK(?, 2)",
        row -> row.getBoolean(1),
        name(),
        ownName())) {
      throw new SQLException(
          "another task is reading the binlog for topic.prefix " + prefix, "08000");
    }
  }

  boolean isHeld() throws SQLException {
    return Sql.one(
        control, "SELECT IS_USED_LOCK(?) = CONNECTION_ID()", row -> row.getBoolean(1), name());
  }

  boolean isAnotherConnectors() throws SQLException {
    return Sql.one(
        control,
        "SELECT IS_USED_LOCK(?) IS NOT NULL AND IS_USED_LOCK(?) IS NULL",
        row -> row.getBoolean(1),
        name(),
        ownName());
  }

  private String name() {
    return "rowtide " + Digest.hex(32, prefix);
  }

  private String ownName() {
    return "rowtide " + Digest.hex(32, prefix, connector);
  }
}
