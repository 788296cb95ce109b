package io.rowtide.lake.iceberg.upkeep;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.SnapshotUtil;

/** Removes old snapshots, and the files that only they have. Tags and branches keep theirs. */
public final class SnapshotExpiry {
  private static final String PURGE_UP_TO = "rowtide.purge-up-to-ms";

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
    long slackMs = longestLife(retention).minus(retention).toMillis();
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

  /** Each expiry reads every snapshot's list of manifests, so it waits for several to be due. */
  public static Duration longestLife(Duration retention) {
    return retention.plus(retention.dividedBy(4));
  }

  /** Says in a transaction that has rewritten values that no earlier snapshot may stay. */
  public static void orderPurge(Transaction transaction) {
    long upToMs = transaction.table().currentSnapshot().timestampMillis();
    transaction.updateProperties().set(PURGE_UP_TO, Long.toString(upToMs)).commit();
  }

  public static boolean awaitsPurge(TableVersion version) {
    return version.metadata().properties().containsKey(PURGE_UP_TO);
  }

  /**
   * Carries out any such order, and deletes the orphans, which may have the old values too. Returns
   * false if a tag, a branch or gc.enabled keeps a snapshot.
   */
  public static boolean purge(LakeCatalog catalog, TableId mirror) {
    TableVersion first = catalog.load(mirror);
    if (first == null || !awaitsPurge(first)) {
      return true;
    }
    long upToMs = first.metadata().propertyAsLong(PURGE_UP_TO, 0);
    if (!isAllowed(first)) {
      return false;
    }
    catalog.commit(
        first,
        version -> version.metadata().currentSnapshot().timestampMillis() <= upToMs,
        SnapshotExpiry::rewriteManifests);
    Table table = first.latest();
    expiry(table).expireOlderThan(upToMs + 1).retainLast(1).commit();
    for (Snapshot kept : table.snapshots()) {
      if (kept.timestampMillis() <= upToMs) {
        return false;
      }
    }
    OrphanFiles.delete(catalog, mirror, Long.MAX_VALUE);
    table.updateProperties().remove(PURGE_UP_TO).commit();
    return true;
  }

  /** What to tell a person when {@link #purge} has returned false. */
  public static String unpurged(TableId mirror) {
    return "The mirror %s is rewritten, but earlier Iceberg snapshots still have the old values. Remove the tags and branches that keep them, and set gc.enabled to true. The sink then expires them."
        .formatted(mirror);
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
    rewriteManifests(version);
    return true;
  }

  private static boolean rewriteManifests(TableVersion version) {
    Transaction transaction = version.begin();
    transaction.rewriteManifests().clusterBy(file -> "").commit();
    return TableVersion.commit(transaction);
  }

  /**
   * Naming a snapshot, even one that there is not, has Iceberg delete only the files that no kept
   * snapshot has. Else it deletes a file of deletion vectors with the first that was replaced.
   */
  private static ExpireSnapshots expiry(Table table) {
    return table.expireSnapshots().expireSnapshotId(-1);
  }

  static boolean isAllowed(TableVersion version) {
    return version.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true);
  }
}
