package io.rowtide.source.capture.offset;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.capture.hold.CaptureBlockedException;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Why capture cannot go on from an offset.
 *
 * @param heals whether it is safe to start afresh unasked, since this is surely the same database
 * @param isSameDatabase whether it is proven to be the offset's, so that only its log is lost
 * @param hasHistory whether it is proven to have every commit up to the offset, DDL included
 */
public record ResumeFailure(
    String reason, boolean heals, boolean isSameDatabase, boolean hasHistory) {
  private static final Logger log = LoggerFactory.getLogger(ResumeFailure.class);

  /** The database has the offset's identity, and lacks its place. See {@link RestoreLatch}. */
  public static final ResumeFailure RESTORED =
      new ResumeFailure(
          "the log was found to lack changes already read, so the database was reset or restored, or this is a copy of it on another server.",
          false);

  public ResumeFailure(String reason, boolean heals) {
    this(reason, heals, heals, false);
  }

  /** The log lacks the offset's place. A snapshot of every table then waits to be asked for. */
  public static ResumeFailure ofLog(String reason, boolean isSameDatabase) {
    return new ResumeFailure(reason, false, isSameDatabase, false);
  }

  public ResumeFailure withHistory() {
    return new ResumeFailure(reason, heals, isSameDatabase, true);
  }

  /** Returns only if what a connector has made here may be removed. */
  public void requireSameDatabase() {
    if (!heals) {
      throw new ConnectException(
          "Nothing was removed, since %s Give the URL of the database that it captured. If that one is gone, delete the connector, or the state folder, yourself."
              .formatted(reason));
    }
  }

  /** Returns only if capture may start afresh: a wrong URL must not cost a mirror its rows. */
  public void requireFreshStartAllowed(Checkpoint from, String version) {
    if (!heals && from.version().equals(version)) {
      throw new CaptureBlockedException(fault());
    }
    log.warn("Starting afresh, with a snapshot of every table: {}", reason);
  }

  private Fault fault() {
    String cause = "Cannot resume capture: %s Changes may be missing.".formatted(reason);
    Remedy afresh =
        Remedy.when(
            "To start afresh from this database, which snapshots every table and makes the mirrors equal to it",
            RemedyStep.RESNAPSHOT);
    RemedyStep reconnect = RemedyStep.manual("connect the source to the one that it captured");
    String wrong = "If this is the wrong database";
    return isSameDatabase
        ? Fault.of(FaultKind.LOG_LOST, null, cause, afresh)
        : Fault.of(
            FaultKind.OTHER_DATABASE,
            null,
            cause,
            equals(RESTORED)
                ? Remedy.when(wrong, reconnect, RemedyStep.RESNAPSHOT)
                : Remedy.when(wrong, reconnect),
            afresh);
  }
}
