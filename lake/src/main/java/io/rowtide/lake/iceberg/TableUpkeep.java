package io.rowtide.lake.iceberg;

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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitFailedException;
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
    long untilMs = System.currentTimeMillis() + LONGEST_MS;
    for (Optional<Part> part = next(behind);
        part.isPresent() && System.currentTimeMillis() < untilMs;
        part = next(behind)) {
      written.remove(part.get());
      dueMs.remove(part.get());
      try {
        dueMs.put(part.get(), tidy(part.get(), behind, untilMs));
      } catch (RuntimeException failure) {
        dueMs.put(part.get(), System.currentTimeMillis() + AFTER_FAILURE_MS);
        log.warn(
            "Cannot compact {} or expire its snapshots, and will try again: {}",
            part.get().mirror,
            failures.translate(failure).getMessage());
      }
    }
  }

  /** While changes are waiting, a mirror has one turn after each commit. */
  private Optional<Part> next(boolean behind) {
    long nowMs = System.currentTimeMillis();
    return dueMs.entrySet().stream()
        .filter(due -> due.getValue() <= nowMs && (!behind || written.contains(due.getKey())))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /**
   * Returns when the mirror is next due. Expiry comes first, so that no compaction can put it off.
   */
  private long tidy(Part part, boolean behind, long untilMs) {
    TableVersion version = catalog.load(part.mirror);
    if (version == null) {
      return Long.MAX_VALUE;
    }
    Map<String, StreamRecord> records =
        new NamespaceLedger(catalog, part.mirror.schema()).read(part.mirror, version, part.shard);
    List<LedgerEntry> entries = LedgerReader.entriesOf(records);
    if (entries.stream()
        .noneMatch(
            entry -> entry.contents().owned() && !entry.status().is(LedgerStatus.RELEASED))) {
      return Long.MAX_VALUE;
    }
    part.files.pruneIndex(
        version,
        records.values().stream()
            .flatMap(
                record -> new StagedRefresh(version.table(), record.staged()).locations().stream())
            .toList());
    long nowMs = System.currentTimeMillis();
    long nextMs = SnapshotExpiry.expire(version, retention, nowMs);
    if (SnapshotExpiry.awaitsPurge(version) && !SnapshotExpiry.purge(catalog, part.mirror)) {
      nextMs = Math.min(nextMs, nowMs + AFTER_FAILURE_MS);
    }
    TableVersion expired = Objects.requireNonNullElse(catalog.load(part.mirror), version);
    return compact(part, expired, behind, entries, untilMs)
            || behind
            || SnapshotExpiry.forgetRemovedFiles(expired)
        ? 0
        : nextMs;
  }

  /**
   * Compacts as many groups of files as time allows, in one commit. Returns whether there were any.
   */
  private boolean compact(
      Part part, TableVersion version, boolean behind, List<LedgerEntry> entries, long untilMs) {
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
      List<List<LiveFile>> groups =
          CompactionPlanner.plan(
              edit.table(), edit.files(), behind, file -> file.mayMatch(isSwept));
      for (int at = 0;
          at < groups.size() && (at == 0 || System.currentTimeMillis() < untilMs);
          at++) {
        Compaction.rewrite(edit, groups.get(at));
      }
      if (!groups.isEmpty()
          && !catalog.commit(
              version,
              now -> now.fingerprint().equals(version.fingerprint()) && edit.fits(now),
              now -> {
                Transaction transaction = now.begin();
                edit.addCompaction(transaction);
                return edit.commit(transaction);
              })) {
        throw new CommitFailedException("another writer has changed the same files");
      }
      return !groups.isEmpty();
    }
  }
}
