package io.rowtide.source.engine.mysql.log;

import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Tells whether a stored offset is of this server's binlog, or of one that it descends from.
 *
 * @param url a digest of the URL that leads to the server
 */
record MySqlBinlogIdentity(MySqlServerInfo server, BinlogEndpoint endpoint, String url) {
  /** MariaDB's GTIDs can match by chance, so there only the same server's count. */
  boolean hasAllOf(MySqlResumePoint resumePoint) throws SQLException {
    return (server.identity().contains("-") || isServerOf(resumePoint))
        && server.flavor().hasHad(server.connection(), resumePoint.gtids());
  }

  /**
   * Whether this is the server that the offset was stored from, whatever its binlog holds now. A
   * MariaDB's number proves that only at the same URL.
   */
  boolean isServerOf(MySqlResumePoint resumePoint) {
    return hasUuidOf(resumePoint)
        || (resumePoint.identity().equals(server.identity()) && resumePoint.wasReachedAt(url));
  }

  private boolean hasUuidOf(MySqlResumePoint resumePoint) {
    return server.identity().contains("-") && resumePoint.identity().equals(server.identity());
  }

  /**
   * Whether the server, which can go on from the stored GTIDs, has given them out anew since a
   * restore. It begins a file whenever it starts, so they are then in a later file than they were.
   *
   * @param isBetweenTransactions if not, the last one that was begun may have been cut off
   */
  boolean hasReusedGtids(MySqlResumePoint resumePoint, boolean isBetweenTransactions)
      throws SQLException {
    List<String> files = server.files();
    if (!files.contains(resumePoint.file())) {
      return server.flavor().retainsAnyOf(server.connection(), resumePoint.gtids(), files.get(0));
    }
    MySqlBinlogPosition begun = resumePoint.lastBegun();
    long leastSize = begun.position() + (isBetweenTransactions ? 1 : 0);
    return begun.file().equals(resumePoint.file())
        && server.closedSize(begun.file()).filter(size -> size < leastSize).isPresent();
  }

  /**
   * Whether the server that wrote the stored GTIDs lacks some, and so will give them out again. The
   * stored file, which has been checked, is what tells one MariaDB from another.
   */
  boolean isBehind(MySqlResumePoint resumePoint) throws SQLException {
    return resumePoint.identity().equals(server.identity())
        && (hasUuidOf(resumePoint) || server.files().contains(resumePoint.file()))
        && !server.flavor().hasHad(server.connection(), resumePoint.gtids());
  }

  boolean isOfThisBinlog(MySqlResumePoint resumePoint) throws SQLException, InterruptedException {
    // On the same server a commit that we read may still await a replica, so only the dump can
    // tell.
    if (resumePoint.identity().equals(server.identity())) {
      return hasSameFile(resumePoint);
    }
    return isSameFlavor(resumePoint)
        && !resumePoint.gtids().isEmpty()
        && server.flavor().hasHad(server.connection(), resumePoint.gtids());
  }

  /**
   * Whether this is another server behind the same URL, which has replicated some of what was read.
   * At any other URL, it could as well be a copy that was restored for staging.
   */
  boolean isPromotedReplica(MySqlResumePoint resumePoint) throws SQLException {
    if (!resumePoint.wasReachedAt(url)
        || resumePoint.identity().equals(server.identity())
        || !isSameFlavor(resumePoint)) {
      return false;
    }
    Map<String, String> writers = server.flavor().firstOfEachWriter(resumePoint.gtids());
    writers.remove(server.identity());
    for (String gtid : writers.values()) {
      if (server.flavor().hasHad(server.connection(), gtid)) {
        return true;
      }
    }
    return false;
  }

  /** MySQL is known by a UUID, and MariaDB by a number. */
  private boolean isSameFlavor(MySqlResumePoint resumePoint) {
    return resumePoint.identity().contains("-") == server.identity().contains("-");
  }

  /** GTIDs alone can match by chance: MariaDB's have only a server id, which is often 1. */
  private boolean hasSameFile(MySqlResumePoint resumePoint)
      throws SQLException, InterruptedException {
    if (server.files().contains(resumePoint.file())) {
      return resumePoint.fileCreated() == 0
          || resumePoint.fileCreated() == BinlogStream.creationOf(endpoint, resumePoint.file());
    }
    return new MySqlBinlogPosition(resumePoint.file(), 0).isBefore(server.status().end());
  }
}
