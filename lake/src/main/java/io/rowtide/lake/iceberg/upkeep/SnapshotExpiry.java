package io.rowtide.lake.iceberg.upkeep;

import io.rowtide.lake.iceberg.catalog.TableVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/** Removes old snapshots, and the files that only they have. Tags and branches keep theirs. */
public final class SnapshotExpiry {
  private SnapshotExpiry() {}

  /**
   * Expires the snapshots that were followed by another so long ago that no query still reads them.
   * Returns when that is next worth doing, if no commit comes.
   */
  public static long expire(TableVersion version, Duration retention, long nowMs) {
    List<Long> times = new ArrayList<>();
    Snapshot current = version.metadata().currentSnapshot();
    if (current != null && isAllowed(version)) {
      SnapshotUtil.ancestorsOf(current.snapshotId(), version.metadata()::snapshot)
          .forEach(each -> times.add(0, each.timestampMillis()));
    }
    if (times.size() < 2) {
      return Long.MAX_VALUE;
    }
    // Each expiry reads every snapshot's list of manifests, so it waits for several to be due.
    long slackMs = retention.toMillis() / 4;
    long dueMs = times.get(1) + retention.toMillis() + slackMs;
    if (nowMs < dueMs) {
      return dueMs;
    }
    long oldestKept =
        times.stream()
            .filter(time -> time <= nowMs - retention.toMillis())
            .max(Long::compare)
            .orElseThrow();
    expiry(version.latest()).expireOlderThan(oldestKept).cleanExpiredMetadata(true).commit();
    return nowMs + Math.max(slackMs, 1000);
  }

  /** Expires all but the present, since the others have values that must be gone. */
  public static void purge(TableVersion version) {
    if (isAllowed(version)) {
      Table table = version.latest();
      forgetRemovedFiles(version);
      expiry(table).expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    }
  }

  /**
   * Follows a snapshot that has removed data files with another, and returns whether it did.
   * Iceberg deletes such files only once that snapshot has expired, and till then its manifests
   * have their least and greatest values.
   */
  public static boolean forgetRemovedFiles(TableVersion version) {
    Snapshot current = version.metadata().currentSnapshot();
    if (current == null || !current.summary().containsKey(SnapshotSummary.DELETED_FILES_PROP)) {
      return false;
    }
    version.latest().rewriteManifests().clusterBy(file -> "").commit();
    return true;
  }

  /**
   * Naming a snapshot, even one that there is not, has Iceberg delete only the files that no kept
   * snapshot has. Else it deletes a file of deletion vectors with the first that was replaced.
   */
  private static ExpireSnapshots expiry(Table table) {
    return table.expireSnapshots().expireSnapshotId(-1);
  }

  private static boolean isAllowed(TableVersion version) {
    return version.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true);
  }
}
