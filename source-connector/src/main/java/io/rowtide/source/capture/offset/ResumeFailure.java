package io.rowtide.source.capture.offset;

import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Why capture cannot go on from an offset.
 *
 * @param heals whether it is safe to start afresh unasked, since this is surely the same database
 */
public record ResumeFailure(String reason, boolean heals) {
  private static final Logger log = LoggerFactory.getLogger(ResumeFailure.class);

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
      throw new ConnectException(
          "Cannot resume capture: %s Changes may be missing. To start afresh from this database, which snapshots every table and makes the mirrors equal to it, change snapshot.version from '%s' to anything else."
              .formatted(reason, version));
    }
    log.warn("Starting afresh, with a snapshot of every table: {}", reason);
  }
}
