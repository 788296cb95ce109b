package io.rowtide.sink.task;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.index.DeclaredIndexes;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the indexes of a task's mirrors as the config asks. They are built one at a time, on a
 * thread and a connection of their own, so that no table waits for a build. An embedded store has
 * them built between its writes.
 */
final class IndexBuilder implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(IndexBuilder.class);

  /** How soon an index that someone has dropped is missed. */
  private static final Duration LOOK_AGAIN = Duration.ofMinutes(5);

  private static final Duration FIRST_WAIT = Duration.ofSeconds(10);
  private static final Duration LONGEST_LOCK_WAIT = Duration.ofHours(1);
  private static final Duration LONGEST_REST = Duration.ofDays(1);
  private static final int MOST_DOUBLINGS = 14;

  /** What a mirror was like when it was looked at. Its indexes may be due if this changes. */
  private record Stage(int schemaVersion, long generation, boolean builds) {}

  /** How the last look at a mirror ended. */
  private record Look(Stage stage, long nextMs, int failures) {}

  private final Settings settings;
  private final StoreFactory stores;
  private final Map<TableId, Look> looks = new ConcurrentHashMap<>();
  private final Set<TableId> underWay = ConcurrentHashMap.newKeySet();
  private final ThreadPoolExecutor thread;

  IndexBuilder(Settings settings, StoreFactory stores) {
    this.settings = settings;
    this.stores = stores;
    String name = Thread.currentThread().getName() + "-indexes";
    thread =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread daemon = new Thread(work, name);
              daemon.setDaemon(true);
              return daemon;
            });
  }

  /** Starts what is due. Of a mirror's several partitions, the first one's task has the job. */
  void follow(MirrorStore store, LedgerEntry entry) {
    TableId mirror = entry.mirror();
    if (store.indexes().isEmpty()
        || entry.stream().partition() != 0
        || !entry.contents().owned()
        || entry.status().is(LedgerStatus.RELEASED)
        || underWay.contains(mirror)) {
      return;
    }
    Stage stage = new Stage(entry.schemaVersion(), entry.progress().generation(), mayBuild(entry));
    Look last = looks.get(mirror);
    boolean declares = !settings.get(SinkSettings.INDEXES, entry.stream().table()).isEmpty();
    if (last == null
        || System.currentTimeMillis() >= last.nextMs()
        || (declares && last.failures() == 0 && !last.stage().equals(stage))) {
      look(store, entry, stage, last == null ? 0 : last.failures(), declares);
    }
  }

  /** A build that is under way goes on to its end, so that a restart does not waste it. */
  @Override
  public void close() {
    thread.getQueue().clear();
    thread.shutdown();
  }

  /**
   * A snapshot loads faster with no index, but a full refresh gathers its rows elsewhere. A held
   * table's remedy may have to drop its indexes.
   */
  private static boolean mayBuild(LedgerEntry entry) {
    boolean refreshes = entry.contents().stagedRows() > 0 && entry.contents().hasRows();
    return (!entry.progress().snapshotting() || refreshes)
        && !entry.status().is(LedgerStatus.BLOCKED);
  }

  private void look(
      MirrorStore store, LedgerEntry entry, Stage stage, int failures, boolean declares) {
    TableId mirror = entry.mirror();
    long nowMs = System.currentTimeMillis();
    try {
      IndexPlan plan =
          DeclaredIndexes.planFor(store, settings, entry.stream().table(), mirror, stage.builds());
      looks.put(
          mirror, new Look(stage, declares ? nowMs + LOOK_AGAIN.toMillis() : Long.MAX_VALUE, 0));
      if (store.indexes().orElseThrow().isDone(plan)) {
        return;
      } else if (stores.isEmbedded()) {
        store.indexes().orElseThrow().apply(plan, FIRST_WAIT);
        return;
      }
      underWay.add(mirror);
      thread.execute(() -> build(plan, stage, failures));
    } catch (StoreException | TableBlockedException failure) {
      rest(mirror, stage, failures, nowMs, failure);
    }
  }

  private void build(IndexPlan plan, Stage stage, int failures) {
    long beganMs = System.currentTimeMillis();
    try (MirrorStore own = stores.connect()) {
      // A reader that holds its lock for long would otherwise undo every build at its end.
      Duration lockWait = doubled(FIRST_WAIT, failures, LONGEST_LOCK_WAIT);
      if (!own.indexes().orElseThrow().apply(plan, lockWait)) {
        looks.put(plan.mirror(), new Look(stage, 0, failures));
      }
    } catch (StoreException | RuntimeException failure) {
      rest(plan.mirror(), stage, failures, beganMs, failure);
    } finally {
      underWay.remove(plan.mirror());
    }
  }

  /** The longer a build has run in vain, and the more often, the later it is tried again. */
  private void rest(TableId mirror, Stage stage, int failures, long beganMs, Exception failure) {
    long nowMs = System.currentTimeMillis();
    Duration rest = doubled(FIRST_WAIT.plusMillis(nowMs - beganMs), failures, LONGEST_REST);
    looks.put(mirror, new Look(stage, nowMs + rest.toMillis(), failures + 1));
    log.warn(
        "Cannot bring the indexes of {} into line with the config, and will try again in {} seconds: {}",
        mirror,
        rest.toSeconds(),
        failure.getMessage());
  }

  private static Duration doubled(Duration first, int times, Duration longest) {
    Duration grown = first.multipliedBy(1L << Math.min(times, MOST_DOUBLINGS));
    return grown.compareTo(longest) < 0 ? grown : longest;
  }
}
