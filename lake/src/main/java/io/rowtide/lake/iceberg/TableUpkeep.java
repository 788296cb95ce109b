package io.rowtide.lake.iceberg;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.LakeSettings;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.iceberg.upkeep.CompactionPlanner.Load;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.UpkeepReport;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when each mirror of a task has its turn at upkeep, and remembers how that ended. */
final class TableUpkeep {
  private static final Logger log = LoggerFactory.getLogger(TableUpkeep.class);

  /** No more is begun after so long, so that the task polls in time. */
  private static final long LONGEST_MS = 10_000;

  private static final long FIRST_RETRY_MS = 10_000;
  private static final long LONGEST_RETRY_MS = 60_000;

  /** A mirror is quiet once no row has come for two commit intervals, and at least for so long. */
  private static final long LEAST_QUIET_MS = 15_000;

  /**
   * Folding a few deletes in rewrites whole files, so the task then rests from it for so many times
   * as long as it took. That bounds its cost on a large table that changes now and then.
   */
  private static final int REST_AFTER_FOLDING = 20;

  /** A younger orphan does no harm yet, and is likely a file of a commit that is under way. */
  private static final long LEAST_ORPHAN_AGE_MS = Duration.ofHours(1).toMillis();

  private static final long BETWEEN_ORPHAN_SEARCHES_MS = Duration.ofDays(1).toMillis();

  private record Part(TableId mirror, Optional<Shard> shard, MirrorFiles files) {}

  private static final class Schedule {
    long dueMs;
    long lastRowsMs = System.currentTimeMillis();

    /** Whether it has had a commit since its last turn. */
    boolean isWritten;

    Optional<UpkeepReport> report = Optional.empty();
  }

  /**
   * When a mirror, which may have many shards, was first seen, and is next searched for orphans.
   */
  private record OrphanSearch(long firstMs, long dueMs) {}

  private final LakeCatalog catalog;
  private final LakeFailures failures;
  private final Duration retention;
  private final long quietMs;
  private final long orphanAgeMs;

  /** In the order of their turns. */
  private final Map<Part, Schedule> schedules = new LinkedHashMap<>();

  private final Map<TableId, OrphanSearch> searches = new HashMap<>();
  private long mayFoldAtMs;

  TableUpkeep(LakeCatalog catalog, Settings settings, LakeFailures failures) {
    this.catalog = catalog;
    this.failures = failures;
    retention = settings.get(IcebergSettings.SNAPSHOT_RETENTION);
    quietMs = Math.max(LEAST_QUIET_MS, 2 * settings.get(LakeSettings.COMMIT_INTERVAL).toMillis());
    // By then the snapshots of a file's own time have expired, so the oldest one tells of it.
    orphanAgeMs = Math.max(LEAST_ORPHAN_AGE_MS, SnapshotExpiry.longestLife(retention).toMillis());
  }

  /** A mirror that is not written may be due from before a restart. */
  Optional<UpkeepReport> watch(TableId mirror, Optional<Shard> shard, MirrorFiles files) {
    return scheduleOf(new Part(mirror, shard, files)).report;
  }

  void written(TableId mirror, Optional<Shard> shard, MirrorFiles files, boolean withRows) {
    Schedule schedule = scheduleOf(new Part(mirror, shard, files));
    schedule.isWritten = true;
    schedule.dueMs = 0;
    schedule.lastRowsMs = withRows ? System.currentTimeMillis() : schedule.lastRowsMs;
  }

  void run(boolean behind) {
    long untilMs = System.currentTimeMillis() + LONGEST_MS;
    for (Optional<Part> part = next(behind);
        part.isPresent() && System.currentTimeMillis() < untilMs;
        part = next(behind)) {
      Schedule schedule = Objects.requireNonNull(schedules.remove(part.get()));
      schedules.put(part.get(), schedule);
      schedule.isWritten = false;
      UpkeepTurn turn =
          new UpkeepTurn(catalog, failures, part.get().mirror, part.get().shard, part.get().files);
      if (turn.begin()) {
        tidy(turn, part.get().mirror, schedule, behind, untilMs);
      }
      follow(turn, part.get().mirror, schedule, behind);
    }
  }

  private Schedule scheduleOf(Part part) {
    return schedules.computeIfAbsent(part, unused -> new Schedule());
  }

  /** While changes are waiting, a mirror has one turn after each commit. */
  private Optional<Part> next(boolean behind) {
    long nowMs = System.currentTimeMillis();
    return schedules.entrySet().stream()
        .filter(each -> each.getValue().dueMs <= nowMs && (!behind || each.getValue().isWritten))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Expiry comes first, so that no compaction can put it off. */
  private void tidy(
      UpkeepTurn turn, TableId mirror, Schedule schedule, boolean behind, long untilMs) {
    turn.expire(retention);
    if (behind) {
      turn.compact(Load.BEHIND, untilMs);
      turn.comeBackAt(0);
      return;
    }
    searchIfDue(turn, mirror);
    long beganMs = System.currentTimeMillis();
    long foldAtMs = Math.max(mayFoldAtMs, schedule.lastRowsMs + quietMs);
    if (beganMs < foldAtMs) {
      turn.compact(Load.BUSY, untilMs);
      turn.comeBackAt(foldAtMs);
    } else if (turn.compact(Load.QUIET, untilMs)) {
      long nowMs = System.currentTimeMillis();
      mayFoldAtMs = nowMs + REST_AFTER_FOLDING * (nowMs - beganMs);
    }
  }

  /** The second search is for what an earlier task has left, which was too young for the first. */
  private void searchIfDue(UpkeepTurn turn, TableId mirror) {
    long nowMs = System.currentTimeMillis();
    OrphanSearch search = searches.computeIfAbsent(mirror, unused -> new OrphanSearch(nowMs, 0));
    if (nowMs >= search.dueMs && turn.deleteOrphans(nowMs - orphanAgeMs)) {
      long dailyMs = nowMs + BETWEEN_ORPHAN_SEARCHES_MS;
      long ripeMs = search.firstMs + orphanAgeMs;
      search =
          new OrphanSearch(search.firstMs, ripeMs > nowMs ? Math.min(ripeMs, dailyMs) : dailyMs);
      searches.put(mirror, search);
    }
    turn.comeBackAt(search.dueMs);
  }

  /** A turn in a backlog leaves work out, so its success does not show that a failure is over. */
  private static void follow(UpkeepTurn turn, TableId mirror, Schedule schedule, boolean behind) {
    if (turn.failure().isEmpty()) {
      schedule.dueMs = turn.nextMs();
      schedule.report = behind ? schedule.report : Optional.of(UpkeepReport.DONE);
      return;
    }
    int count = 1 + schedule.report.map(UpkeepReport::failures).orElse(0);
    schedule.report = Optional.of(new UpkeepReport(count, turn.failure().get()));
    schedule.dueMs =
        System.currentTimeMillis() + Math.min(LONGEST_RETRY_MS, count * FIRST_RETRY_MS);
    log.warn(
        "The upkeep of {} has failed, and will be tried again. {}", mirror, turn.failure().get());
  }
}
