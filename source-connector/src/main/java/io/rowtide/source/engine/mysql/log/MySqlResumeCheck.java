package io.rowtide.source.engine.mysql.log;

import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.engine.mysql.binlog.BinlogStream;
import java.sql.SQLException;
import java.util.Optional;

/** Decides whether a server's binlog goes on from a stored place. */
record MySqlResumeCheck(MySqlServerInfo server, BinlogEndpoint endpoint) {
  static final ResumeFailure ANOTHER_SERVER =
      new ResumeFailure(
          "the stored offset is from another server than this, or its binlog was reset or restored.",
          false);

  /** {@code isFrontier}: the place is between transactions, and nothing past it was emitted. */
  Optional<ResumeFailure> from(MySqlResumePoint resumePoint, boolean isFrontier)
      throws SQLException, InterruptedException {
    boolean sameServer = resumePoint.server().equals(server.identity());
    // MySQL is known by a UUID, and MariaDB by a number.
    boolean sameFlavor = resumePoint.server().contains("-") == server.identity().contains("-");
    // On the same server a commit that we read may still await a replica, so only the dump can
    // tell.
    boolean related =
        sameServer
            ? hasSameFile(resumePoint)
            : sameFlavor
                && !resumePoint.gtids().isEmpty()
                && server.flavor().hasHad(server.connection(), resumePoint.gtids());
    if (!related) {
      return Optional.of(ANOTHER_SERVER);
    }
    // The old primary may have sent changes, to this task or an earlier one, that it alone had.
    return sameServer || isFrontier
        ? Optional.empty()
        : Optional.of(
            new ResumeFailure("the server failed over, and may lack changes already sent.", true));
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
