package io.rowtide.source.engine.mysql.read;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A named lock that makes one task at a time the reader for a prefix, as a slot does elsewhere. It
 * locks no table, and goes with its connection. A second lock shows whose it is.
 */
public record MySqlReaderLock(Connection control, String prefix, String connector) {

  public void acquire() throws SQLException {
    if (!Sql.one(
        control,
        "SELECT GET_LOCK(?, 2) AND GET_LOCK(?, 2)",
        row -> row.getBoolean(1),
        name(),
        ownName())) {
      throw new SQLException(
          "another task is reading this server for topic.prefix "
              + prefix
              + ". If it is another connector's, give this one another topic.prefix; if its worker hangs, end that worker's connection",
          "08000");
    }
  }

  public boolean isHeld() throws SQLException {
    return Sql.one(
        control, "SELECT IS_USED_LOCK(?) = CONNECTION_ID()", row -> row.getBoolean(1), name());
  }

  public void check(Problems problems) throws SQLException {
    if (isAnotherConnectors()) {
      problems.add(SourceSettings.TOPIC_PREFIX, SourceSettings.PREFIX_IN_USE);
    }
  }

  private boolean isAnotherConnectors() throws SQLException {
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
