package io.rowtide.lake.iceberg;

import static java.util.Objects.requireNonNull;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.NamespaceLedger;
import io.rowtide.lake.iceberg.catalog.StreamRecord;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.iceberg.upkeep.Compaction;
import io.rowtide.lake.iceberg.upkeep.CompactionPlanner;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.lake.iceberg.write.StagedRefresh;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.Shard;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when each mirror that a task writes is compacted, and has its old snapshots expired. */
final class TableUpkeep {
  private static final Logger log = LoggerFactory.getLogger(TableUpkeep.class);

  /** No more is begun after so long, so that the task polls in time. */
  private static final long LONGEST_MS = 10_000;

  private static final long AFTER_FAILURE_MS = 60_000;

  private record Part(TableId mirror, Optional<Shard> shard, MirrorFiles files) {}

  private final LakeCatalog catalog;
  private final LakeFailures failures;
  private final Duration retention;

  /** When each is next due, in the order of their turns. */
  private final Map<Part, Long> dueMs = new LinkedHashMap<>();

  /** Those that have had a commit since their last turn. */
  private final Set<Part> written = new HashSet<>();

  TableUpkeep(LakeCatalog catalog, Settings settings, LakeFailures failures) {
    this.catalog = catalog;
    this.failures = failures;
    retention = settings.get(IcebergSettings.SNAPSHOT_RETENTION);
  }

  /**
   * Takes whether the mirror has just been written. A quiet one may be due from before a restart.
   */
  void watch(TableId mirror, Optional<Shard> shard, MirrorFiles files, boolean isWritten) {
    Part part = new Part(mirror, shard, files);
    dueMs.putIfAbsent(part, 0L);
    if (isWritten) {
      written.add(part);
      dueMs.put(part, 0L);
    }
  }

  void run(boolean behind) {
    long beganMs = System.currentTimeMillis();
    for (Part part : List.copyOf(dueMs.keySet())) {
      long nowMs = System.currentTimeMillis();
      if (requireNonNull(dueMs.get(part)) <= nowMs
          && nowMs - beganMs < LONGEST_MS
          && (written.remove(part) || !behind)) {
        dueMs.remove(part);
        try {
          dueMs.put(part, tidy(part, behind, beganMs + LONGEST_MS));
        } catch (RuntimeException failure) {
          dueMs.put(part, nowMs + AFTER_FAILURE_MS);
          log.warn(
              "Cannot compact {} or expire its snapshots, and will try again: {}",
              part.mirror,
              failures.translate(failure).getMessage());
        }
      }
    }
  }

  /** Returns when the mirror is next due. */
  private long tidy(Part part, boolean behind, long untilMs) {
    while (System.currentTimeMillis() < untilMs) {
      TableVersion version = catalog.load(part.mirror);
      if (version == null) {
        return Long.MAX_VALUE;
      }
      Collection<StreamRecord> records =
          new NamespaceLedger(catalog, part.mirror.schema())
              .read(part.mirror, version, part.shard)
              .values();
      List<LedgerEntry> entries =
          records.stream().flatMap(record -> record.ledger().entries().stream()).toList();
      if (entries.stream()
          .noneMatch(
              entry -> entry.contents().owned() && !entry.status().is(LedgerStatus.RELEASED))) {
        return Long.MAX_VALUE;
      } else if (!compact(part, version, behind, entries)
          && (behind || !SnapshotExpiry.forgetRemovedFiles(version))) {
        part.files.pruneIndex(
            version,
            records.stream()
                .flatMap(
                    record ->
                        new StagedRefresh(version.table(), record.staged()).locations().stream())
                .toList());
        long nextMs = SnapshotExpiry.expire(version, retention, System.currentTimeMillis());
        return behind ? 0 : nextMs;
      }
    }
    return 0;
  }

  /** Returns whether there was a group of files to compact. */
  private boolean compact(
      Part part, TableVersion version, boolean behind, List<LedgerEntry> entries) {
    // Rows that a snapshot has swept away may have had values that are now masked.
    long swept =
        entries.stream()
            .mapToLong(
                entry ->
                    WriteMode.MIRROR.word().equals(entry.contents().mode())
                        ? entry.contents().oldestSeq()
                        : 0)
            .min()
            .orElse(0);
    Expression isSwept =
        swept == 0 ? Expressions.alwaysFalse() : Expressions.lessThan(MetadataColumns.SEQ, swept);
    try (FileEdit edit = part.files.edit(version)) {
      List<LiveFile> group =
          CompactionPlanner.next(
              edit.table(), edit.files(), behind, file -> file.mayMatch(isSwept));
      if (group.isEmpty()) {
        return false;
      }
      Compaction.rewrite(edit, group);
      for (TableVersion now = version;
          now != null && now.fingerprint().equals(version.fingerprint()) && edit.fits(now);
          now = catalog.load(part.mirror)) {
        Transaction transaction = now.begin();
        edit.addCompaction(transaction);
        if (edit.commit(transaction)) {
          break;
        }
      }
      return true;
    }
  }
}
