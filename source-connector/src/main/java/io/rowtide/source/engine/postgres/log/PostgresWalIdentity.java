package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/** Which log a server has: positions mean the same only within one. */
record PostgresWalIdentity(String system, long database, long publication, int timeline, long end) {

  static PostgresWalIdentity read(Connection replication, Connection control, long publication)
      throws SQLException {
    long database =
        Sql.one(
            control,
            "SELECT oid FROM pg_database WHERE datname = current_database()",
            row -> row.getLong(1));
    return Sql.one(
        replication,
        "IDENTIFY_SYSTEM",
        row ->
            new PostgresWalIdentity(
                row.getString(1), database, publication, row.getInt(2), lsn(row.getString(3))));
  }

  /** An offset's origin. */
  String origin() {
    return system + "/" + database + "/" + publication + "/" + timeline;
  }

  Optional<ResumeFailure> otherDatabase(LogOffset offset) {
    return offset.origin().startsWith(system + "/" + database + "/")
        ? Optional.empty()
        : Optional.of(
            new ResumeFailure(
                "the stored offset is from another server or database than this.", false));
  }

  boolean isTimelineOf(LogOffset offset) {
    return offset.origin().endsWith("/" + timeline);
  }

  /** Only on the offset's own timeline can a restored database come to reuse its place. */
  Optional<ResumeFailure> behind(LogOffset offset) {
    return isTimelineOf(offset) && offset.log() > end
        ? Optional.of(ResumeFailure.RESTORED)
        : Optional.empty();
  }

  /** Why this database's log does not go on from an offset that it is not {@link #behind}. */
  Optional<ResumeFailure> forkFrom(LogOffset offset, boolean isFrontier, Connection replication)
      throws SQLException {
    String ours = system + "/" + database + "/" + publication + "/";
    if (!offset.origin().startsWith(ours)) {
      return Optional.of(
          ResumeFailure.ofLog(
              "the publication was dropped, or is another one.", goesOnFrom(offset, replication)));
    }
    String earlier = offset.origin().substring(ours.length());
    if (earlier.equals(Integer.toString(timeline))) {
      return Optional.empty();
    }
    // The old primary may have sent changes, to this task or an earlier one, that it alone had.
    return isFrontier && offset.log() + Long.signum(offset.ordinal()) <= fork(earlier, replication)
        ? Optional.empty()
        : Optional.of(
            new ResumeFailure("the server failed over, and may lack changes already sent.", true));
  }

  /**
   * Whether this database has had every change up to an offset of its own. A restored copy has the
   * same identifiers, and may not have.
   */
  boolean goesOnFrom(LogOffset offset, Connection replication) throws SQLException {
    String earlier = offset.origin().substring(offset.origin().lastIndexOf('/') + 1);
    return offset.log()
        <= (earlier.equals(Integer.toString(timeline)) ? end : fork(earlier, replication));
  }

  /** Where this timeline left an earlier one, or zero if it does not descend from it. */
  private long fork(String earlier, Connection replication) throws SQLException {
    if (timeline == 1) {
      return 0;
    }
    return Sql.one(replication, "TIMELINE_HISTORY " + timeline, row -> row.getString(2))
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[0].equals(earlier))
        .mapToLong(fields -> lsn(fields[1]))
        .findFirst()
        .orElse(0);
  }

  private static long lsn(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }
}
