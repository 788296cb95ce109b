package io.rowtide.lake.iceberg;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.catalog.NamespaceLedger;
import io.rowtide.lake.iceberg.catalog.StreamRecord;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.iceberg.upkeep.Compaction;
import io.rowtide.lake.iceberg.upkeep.CompactionPlanner;
import io.rowtide.lake.iceberg.upkeep.CompactionPlanner.Load;
import io.rowtide.lake.iceberg.upkeep.OrphanFiles;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.lake.iceberg.write.StagedRefresh;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The steps of one turn at tidying a mirror, or a shard of one. A step that fails does not keep the
 * others from their work.
 */
final class UpkeepTurn {
  private final LakeCatalog catalog;
  private final LakeFailures failures;
  private final TableId mirror;
  private final Optional<Shard> shard;
  private final MirrorFiles files;
  private List<LedgerEntry> entries = List.of();
  private Optional<String> failure = Optional.empty();
  private long nextMs = Long.MAX_VALUE;

  UpkeepTurn(
      LakeCatalog catalog,
      LakeFailures failures,
      TableId mirror,
      Optional<Shard> shard,
      MirrorFiles files) {
    this.catalog = catalog;
    this.failures = failures;
    this.mirror = mirror;
    this.shard = shard;
    this.files = files;
  }

  /** The cause of the first step that has failed. */
  Optional<String> failure() {
    return failure;
  }

  /** When the mirror is next due, if no commit comes. */
  long nextMs() {
    return nextMs;
  }

  void comeBackAt(long timeMs) {
    nextMs = Math.min(nextMs, timeMs);
  }

  /** Returns whether the table is the sink's to tidy. */
  boolean begin() {
    return step(
        "read it",
        version -> {
          Map<String, StreamRecord> records =
              new NamespaceLedger(catalog, mirror.schema()).read(mirror, version, shard);
          entries = LedgerReader.entriesOf(records);
          if (entries.stream()
              .noneMatch(
                  entry -> entry.contents().owned() && !entry.status().is(LedgerStatus.RELEASED))) {
            return false;
          } else if (MirrorProperties.recordRollback(version)) {
            comeBackAt(0);
            return false;
          }
          files.pruneIndex(
              version,
              records.values().stream()
                  .flatMap(
                      record ->
                          new StagedRefresh(version.table(), record.staged()).locations().stream())
                  .toList());
          return true;
        });
  }

  void expire(Duration retention) {
    step(
        "expire its snapshots",
        version -> {
          comeBackAt(SnapshotExpiry.expire(version, retention, System.currentTimeMillis()));
          if (SnapshotExpiry.awaitsPurge(version) && !SnapshotExpiry.purge(catalog, mirror)) {
            fail(SnapshotExpiry.unpurged(mirror));
          }
          return true;
        });
  }

  /** Returns whether it has succeeded. */
  boolean deleteOrphans(long beforeMs) {
    return step(
        "delete the files that no snapshot has",
        version -> {
          OrphanFiles.delete(catalog, mirror, beforeMs);
          return true;
        });
  }

  /** Returns whether it has rewritten any files. */
  boolean compact(Load load, long untilMs) {
    return step(
        "compact it",
        version -> {
          boolean rewritten = rewrite(version, load, untilMs);
          if (rewritten || (load != Load.BEHIND && SnapshotExpiry.forgetRemovedFiles(version))) {
            comeBackAt(0);
          }
          return rewritten;
        });
  }

  /** Does some work on the latest version. Returns false if there is none, or the work fails. */
  private boolean step(String action, Predicate<TableVersion> work) {
    try {
      TableVersion version = catalog.load(mirror);
      return version != null && work.test(version);
    } catch (RuntimeException thrown) {
      fail("Cannot %s: %s".formatted(action, failures.translate(thrown).getMessage()));
      return false;
    }
  }

  private void fail(String cause) {
    failure = failure.or(() -> Optional.of(cause));
  }

  /**
   * Compacts as many groups of files as time allows, in one commit. Returns whether there were any.
   */
  private boolean rewrite(TableVersion version, Load load, long untilMs) {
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
    try (FileEdit edit = files.edit(version)) {
      List<List<LiveFile>> groups =
          CompactionPlanner.plan(edit.table(), edit.files(), load, file -> file.mayMatch(isSwept));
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
