package io.rowtide.sink.task;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.FaultEntries;
import io.rowtide.sink.apply.index.DeclaredIndexes;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.IndexStore;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the indexes of a task's mirrors as the config asks. They are built one at a time, on a
 * thread and a connection of their own, so that no table waits for a build. An embedded store has
 * them built between its writes. A mirror is right without an index, so one that cannot be built
 * holds nothing, and is a warning in the ledger.
 */
final class IndexBuilder implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(IndexBuilder.class);

  /** How soon an index that someone has dropped is missed. */
  private static final Duration LOOK_AGAIN = Duration.ofMinutes(5);

  private static final Duration FIRST_WAIT = Duration.ofSeconds(10);
  private static final Duration LONGEST_LOCK_WAIT = Duration.ofHours(1);
  private static final Duration LONGEST_REST = Duration.ofDays(1);
  private static final int MOST_DOUBLINGS = 14;

  /** So many builds in a row can meet a lock or an outage before a person is told. */
  private static final int QUIET_FAILURES = 2;

  /** What a mirror was like when it was looked at. Its indexes may be due if this changes. */
  private record Stage(int schemaVersion, long generation, boolean builds) {}

  /** How the last look at a mirror ended. */
  private record Look(Stage stage, long nextMs, int failures, Optional<Fault> warning) {}

  private final Settings settings;
  private final StoreFactory stores;
  private final FaultEntries faults;
  private final Map<StreamPartition, Look> looks = new ConcurrentHashMap<>();
  private final Set<TableId> underWay = ConcurrentHashMap.newKeySet();
  private final ThreadPoolExecutor thread;

  IndexBuilder(Settings settings, StoreFactory stores) {
    this.settings = settings;
    this.stores = stores;
    faults = new FaultEntries(settings);
    thread = DaemonThreads.pool("indexes", 1);
  }

  /**
   * Starts what is due, and has the ledger tell of what cannot be done. Of a mirror's several
   * partitions, the first one's task has the job.
   *
   * @param ledger every entry of that partition
   */
  void follow(MirrorStore store, LedgerEntry entry, List<LedgerEntry> ledger) {
    if (store.indexes().isEmpty() || entry.stream().partition() != 0) {
      return;
    }
    Optional<Fault> recorded = faults.warningOf(entry.stream(), ledger);
    Optional<Fault> warning = Optional.empty();
    if (entry.contents().owned() && !entry.status().is(LedgerStatus.RELEASED)) {
      lookIfDue(store, entry, recorded);
      // A shard has had no look yet if another's build was under way.
      Look last = looks.get(entry.stream());
      warning = last == null ? recorded : last.warning();
    }
    try {
      if (!warning.map(Fault::message).equals(recorded.map(Fault::message))) {
        warning.ifPresent(fault -> log.warn("{}", fault.message()));
        faults.warn(store, entry, warning.map(LedgerStatus::unindexed));
      }
    } catch (StoreException | TableBlockedException failure) {
      // Whatever is wrong with the ledger is shown when it holds a table up.
      log.warn("The ledger cannot record the state of an index: {}", failure.getMessage());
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

  private void lookIfDue(MirrorStore store, LedgerEntry entry, Optional<Fault> recorded) {
    if (underWay.contains(entry.mirror())) {
      return;
    }
    Stage stage = new Stage(entry.schemaVersion(), entry.progress().generation(), mayBuild(entry));
    Look last = looks.getOrDefault(entry.stream(), new Look(stage, 0, 0, recorded));
    boolean declares = !settings.get(SinkSettings.INDEXES, entry.stream().table()).isEmpty();
    long nowMs = System.currentTimeMillis();
    if (nowMs >= last.nextMs()
        || (declares && last.failures() == 0 && !last.stage().equals(stage))) {
      long nextMs = declares ? nowMs + LOOK_AGAIN.toMillis() : Long.MAX_VALUE;
      look(store, entry, new Look(stage, nextMs, last.failures(), last.warning()), declares);
    }
  }

  private void look(MirrorStore store, LedgerEntry entry, Look begun, boolean declares) {
    TableId mirror = entry.mirror();
    TableId source = entry.stream().table();
    long beganMs = System.currentTimeMillis();
    try {
      Optional<DeclaredIndexes> declared =
          declares && begun.stage().builds()
              ? Optional.of(
                  DeclaredIndexes.of(
                      store.forShard(Shard.of(settings, entry.stream())), settings, source, mirror))
              : Optional.empty();
      IndexPlan plan =
          declared
              .map(DeclaredIndexes::plan)
              .orElseGet(() -> DeclaredIndexes.onlyDrops(settings, source, mirror));
      Look done =
          new Look(begun.stage(), begun.nextMs(), 0, declared.flatMap(DeclaredIndexes::obstacle));
      IndexStore indexes = store.indexes().orElseThrow();
      if (indexes.isDone(plan)) {
        looks.put(entry.stream(), done);
      } else if (stores.isEmbedded()) {
        indexes.apply(plan, FIRST_WAIT);
        looks.put(entry.stream(), done);
      } else {
        // An earlier failure stands until the build has ended.
        looks.put(
            entry.stream(),
            new Look(begun.stage(), 0, begun.failures(), done.warning().or(begun::warning)));
        underWay.add(mirror);
        thread.execute(() -> build(entry, plan, done));
      }
    } catch (StoreException | TableBlockedException failure) {
      rest(entry, begun, beganMs, failure);
    }
  }

  private void build(LedgerEntry entry, IndexPlan plan, Look done) {
    Look begun = Objects.requireNonNull(looks.get(entry.stream()));
    long beganMs = System.currentTimeMillis();
    try (MirrorStore own = stores.connect()) {
      // A reader that holds its lock for long would otherwise undo every build at its end.
      Duration lockWait = doubled(FIRST_WAIT, begun.failures(), LONGEST_LOCK_WAIT);
      if (own.indexes().orElseThrow().apply(plan, lockWait)) {
        looks.put(entry.stream(), done);
      }
    } catch (StoreException | RuntimeException failure) {
      rest(entry, begun, beganMs, failure);
    } finally {
      underWay.remove(entry.mirror());
    }
  }

  /** The longer a build has run in vain, and the more often, the later it is tried again. */
  private void rest(LedgerEntry entry, Look begun, long beganMs, Exception failure) {
    long nowMs = System.currentTimeMillis();
    int failures = begun.failures() + 1;
    Duration rest = doubled(FIRST_WAIT.plusMillis(nowMs - beganMs), failures - 1, LONGEST_REST);
    Fault fault =
        Fault.of(
            FaultKind.UNUSABLE_MIRROR,
            entry.stream().table(),
            "Cannot bring the indexes of %s, the mirror of %s, into line with the config: %s"
                .formatted(entry.mirror(), entry.stream().table(), failure.getMessage()),
            Remedy.of(
                RemedyStep.manual(
                    "put that right, and restart the sink if you would not wait for its next try")));
    boolean mayPass =
        failure instanceof StoreException ofStore
            && ofStore.isTransient()
            && failures <= QUIET_FAILURES;
    Optional<Fault> warning = mayPass ? begun.warning() : Optional.of(fault);
    looks.put(entry.stream(), new Look(begun.stage(), nowMs + rest.toMillis(), failures, warning));
    log.warn("{} Trying again in {} seconds.", fault.cause(), rest.toSeconds());
  }

  private static Duration doubled(Duration first, int times, Duration longest) {
    Duration grown = first.multipliedBy(1L << Math.min(times, MOST_DOUBLINGS));
    return grown.compareTo(longest) < 0 ? grown : longest;
  }
}
