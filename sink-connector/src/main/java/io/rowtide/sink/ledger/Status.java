package io.rowtide.sink.ledger;

import io.rowtide.sink.admit.Progress;
import org.jspecify.annotations.Nullable;

/** A mirror's state, for people and monitors. The sink decides nothing by it. */
public record Status(String state, @Nullable String reason) {
  public static final String BLOCKED = "blocked";

  static final Status WAITING = new Status("waiting", null);

  public static Status gap(String reason) {
    return new Status("gap", reason);
  }

  public static Status blocked(String reason) {
    return new Status(BLOCKED, reason);
  }

  /** The status of a mirror that is taking changes. */
  public static Status running(Progress progress, Contents contents) {
    if (contents.flaggedSeq() != 0) {
      return new Status(
          "flagged",
          "Records went to the dead-letter queue, so the mirror may differ from the source. Fix what their headers say, then change snapshot.version on the source.");
    }
    return new Status(progress.snapshotting() ? "snapshotting" : "streaming", null);
  }
}
