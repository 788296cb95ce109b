package io.rowtide.console.watch;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.admin.HeldStatusRefresher;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.console.state.ConsoleStateFolder;
import io.rowtide.core.Digest;
import io.rowtide.core.fault.FaultWording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads on a thread of its own, so that no page waits for Connect or a database. */
public final class ClusterWatcher implements AutoCloseable {
  /**
   * What was last read.
   *
   * @param readMs when; zero before the first reading
   * @param failure why the reading after that failed
   */
  public record View(
      Map<String, WatchedMirror> mirrors,
      List<DeployedConnector> connectors,
      List<String> problems,
      long readMs,
      @Nullable String failure) {
    /** Why this may no longer be so; null if it is fresh. */
    public @Nullable String outage() {
      boolean old = readMs != 0 && System.currentTimeMillis() - readMs > OLD_MS;
      return failure == null && old ? SLOW : failure;
    }

    private View failing(String why) {
      return new View(mirrors, connectors, problems, readMs, why);
    }

    /** The mirror that has this id, if the cluster still has it. */
    public Optional<MirroredTable> mirror(String id) {
      return Optional.ofNullable(mirrors.get(id)).map(WatchedMirror::mirror);
    }

    /** All mirrors but this one and the orphans. */
    public List<MirroredTable> besides(MirroredTable mirror) {
      return mirrors.values().stream()
          .filter(other -> !other.id().equals(idOf(mirror)))
          .map(WatchedMirror::mirror)
          .filter(other -> !other.isOrphaned())
          .toList();
    }
  }

  /** A mirror now, and before. */
  public record WatchedMirror(String id, MirroredTable mirror, MirrorHistory history) {}

  private static final Duration PAUSE = Duration.ofSeconds(1);

  private static final long OLD_MS = 15_000;
  private static final Duration LONGEST_READING = Duration.ofSeconds(30);
  private static final String SLOW = "Connect is slow to answer.";

  private final ConnectCluster cluster;
  private final FaultWording wording;
  private final HistoryStore histories;
  private final HeldStatusRefresher refresher;
  private final TimeLimitedLedgerAccess ledgers;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile View view = new View(Map.of(), List.of(), List.of(), 0, null);

  public ClusterWatcher(
      ConnectCluster cluster,
      SecretResolver connections,
      FaultWording wording,
      ConsoleStateFolder folder) {
    histories = new HistoryStore(folder);
    this.wording = wording;
    this.cluster = cluster;
    refresher = new HeldStatusRefresher(cluster);
    ledgers = new TimeLimitedLedgerAccess(LedgerAccess.through(connections));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A reading keeps its own failure.
  public void start() {
    thread.scheduleWithFixedDelay(this::read, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
  }

  public View view() {
    return view;
  }

  /** Waits for a reading that begins after this call. Its outage says if there was none. */
  public View readNow() {
    try {
      thread.submit(this::read).get(LONGEST_READING.toSeconds(), TimeUnit.SECONDS);
      return view;
    } catch (ExecutionException | TimeoutException late) {
      return view.failing(SLOW);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return view.failing("The console is stopping.");
    }
  }

  /** Each is run after every reading. */
  public List<Runnable> listeners() {
    return listeners;
  }

  private void read() {
    try {
      List<DeployedConnector> connectors = cluster.connectors();
      MirroredTables mirrors = MirroredTables.read(cluster.client(), connectors, ledgers);
      long nowMs = System.currentTimeMillis();
      Map<String, WatchedMirror> byId = new LinkedHashMap<>();
      for (MirroredTable mirror : mirrors.all()) {
        String id = idOf(mirror);
        MirrorHistory history = histories.of(id);
        history.see(mirror, nowMs);
        byId.put(id, new WatchedMirror(id, mirror, history));
      }
      List<String> problems = new ArrayList<>(mirrors.problems());
      for (DeployedConnector connector : connectors) {
        mirrors
            .unshownTrouble(connector, wording)
            .ifPresent(why -> problems.add(connector.name() + ": " + why));
      }
      // A console that may only read cannot clear Connect's status, and is right all the same.
      refresher.refresh(mirrors);
      problems.addAll(refresher.unrecordedFaults(HeldStatusRefresher.LONG_STALL));
      histories.saveIfDue(byId.keySet()).ifPresent(problems::add);
      view = new View(byId, connectors, problems, nowMs, null);
    } catch (RuntimeException failure) {
      view = view.failing(UserException.describe(failure));
    }
    listeners.forEach(Runnable::run);
  }

  private static String idOf(MirroredTable mirror) {
    return Digest.hex(16, mirror.topic(), mirror.sinkName());
  }

  @Override
  public void close() {
    thread.shutdownNow();
    ledgers.close();
    histories.close();
  }
}
