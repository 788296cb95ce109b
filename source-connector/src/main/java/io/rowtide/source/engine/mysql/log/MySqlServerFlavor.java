package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Where MySQL and MariaDB differ as sources. */
sealed interface MySqlServerFlavor permits MySqlFlavor, MariaDbFlavor {
  /** The transactions that have been read. Its text is what the server resumes after. */
  interface Gtids {
    void add(String gtid);
  }

  /**
   * The start of a transaction.
   *
   * @param open whether statements follow until a commit, with no BEGIN before them
   * @param xa whether it is the first phase of an XA transaction, with no XA START before it
   */
  record Begun(String gtid, long timeMs, boolean open, boolean xa) {}

  /**
   * A server variable that capture depends on.
   *
   * @param wanted a pattern for its value
   */
  record Variable(String name, String wanted, String remedy) {}

  static MySqlServerFlavor of(Connection connection) throws SQLException {
    return MySqlDatabase.engineOf(connection).equals(MySqlDatabase.MARIADB)
        ? new MariaDbFlavor()
        : new MySqlFlavor();
  }

  String engine();

  /** The oldest supported version, as its major and minor number. */
  List<Integer> oldestVersion();

  List<Variable> variables();

  /** The view of {@code information_schema} that has every collation's id. */
  String collationsView();

  /** A variable that tells this server from the others of its cluster. */
  String identityVariable();

  /** The statement that gives the binlog's end and its filters. */
  String statusStatement(List<Integer> version);

  /** A query that has a row if this server applies another's changes without logging them. */
  String unloggedReplicaQuery();

  Gtids gtids(String text);

  Begun begun(BinlogEvent gtidEvent) throws IOException;

  /** The transactions that queries see now. */
  String visibleGtids(Connection connection) throws SQLException;

  /** Whether this server has had all these transactions. */
  boolean hasHad(Connection connection, String gtids) throws SQLException;

  /**
   * Starts a transaction, and returns whether it sees all that has been read from the log.
   *
   * @param unfinished the GTID of a transaction that has been read in part, if any
   */
  boolean beginRead(Connection connection, MySqlOffset read, Optional<String> unfinished)
      throws SQLException;

  String SNAPSHOT = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
}
