package io.rowtide.source.method.query.polling;

import io.rowtide.source.method.query.QueryTable;

/**
 * An open transaction holds polls back from the versions after its own, though those may have been
 * committed. So a table is current as of a time only once a poll has reached that time's version.
 */
final class VersionLag {
  /** The earliest poll that has yet to be made up for; zero if there is none. */
  private long heldAt;

  private long latestThen;

  /** Takes each finished poll. Returns zero if it proves no new time. */
  long currentAsOf(long began, QueryTable.VersionBounds bounds) {
    if (bounds.oldestOpen() >= bounds.latest()) {
      heldAt = 0;
      return began;
    } else if (heldAt != 0 && bounds.oldestOpen() < latestThen) {
      return 0;
    }
    long reached = heldAt;
    heldAt = began;
    latestThen = bounds.latest();
    return reached;
  }
}
