package io.rowtide.source.engine.mysql.log;

import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Where MySQL and MariaDB differ as sources. */
sealed interface MySqlServerFlavor permits MySqlFlavor, MariaDbFlavor {
  /** The transactions that have been read. Its text is what the server resumes after. */
  record Gtids(Consumer<String> add, Supplier<String> text) {}

  /**
   * The start of a transaction.
   *
   * @param open whether statements follow until a commit, with no BEGIN before them
   * @param xa whether it is the first phase of an XA transaction, with no XA START before it
   */
  record TransactionStart(String gtid, long timeMs, boolean open, boolean xa) {}

  /** A server variable that capture depends on, and the value that it must have. */
  record Variable(String name, String wanted, String remedy) {}

  /**
   * The facts that differ between the two servers.
   *
   * @param oldestVersion the major and minor number of the oldest that is supported
   * @param collationsView the view of {@code information_schema} that has every collation's id
   * @param identityVariable tells a server from the others of its cluster
   * @param unloggedReplicaQuery has a row if the server applies another's changes without logging
   *     them
   */
  record Traits(
      List<Integer> oldestVersion,
      String collationsView,
      String identityVariable,
      String unloggedReplicaQuery,
      List<Variable> variables) {}

  Traits traits();

  /** The statement that gives the binlog's end and its filters. */
  String statusStatement(List<Integer> version);

  Gtids gtids(String text);

  TransactionStart begun(BinlogEvent gtidEvent) throws IOException;

  /** The transactions that queries see now. */
  String visibleGtids(Connection connection) throws SQLException;

  /** Whether this server has had all these transactions. */
  boolean hasHad(Connection connection, String gtids) throws SQLException;

  /** Given GTIDs that the server can go on from, whether its files still hold any of them. */
  boolean retainsAnyOf(Connection connection, String gtids, String oldestFile) throws SQLException;

  /** For each server that wrote some of these transactions, by its identity, its earliest GTID. */
  Map<String, String> firstOfEachWriter(String gtids);

  /**
   * Starts a transaction, and returns whether it sees all that has been read from the log.
   *
   * @param unfinished the GTID of a transaction that has been read in part, if any
   */
  boolean beginRead(Connection connection, MySqlResumePoint read, Optional<String> unfinished)
      throws SQLException;

  String SNAPSHOT = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
}
