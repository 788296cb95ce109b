package io.rowtide.cli.console.watch;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.cluster.Ledgers;
import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.cluster.Mirrors;
import io.rowtide.cli.console.connection.Connections;
import io.rowtide.core.Digest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads on a thread of its own, so that no page waits for Connect or a database. */
public final class Watcher implements AutoCloseable {
  /**
   * What was last read.
   *
   * @param readMs when; zero before the first reading
   * @param failure why the reading after that failed
   */
  public record View(
      Map<String, Watched> mirrors,
      List<Connector> connectors,
      List<String> problems,
      long readMs,
      @Nullable String failure) {
    /** Why this may no longer be so; null if it is fresh. */
    public @Nullable String outage() {
      boolean old = readMs != 0 && System.currentTimeMillis() - readMs > OLD_MS;
      return failure == null && old ? "Connect is slow to answer." : failure;
    }
  }

  /** A mirror now, and before. */
  public record Watched(String id, Mirror mirror, History history) {}

  private static final Duration PAUSE = Duration.ofSeconds(1);

  private static final long OLD_MS = 15_000;

  private final Cluster cluster;
  private final PatientLedgers ledgers;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile View view = new View(Map.of(), List.of(), List.of(), 0, null);

  public Watcher(Cluster cluster, Connections connections) {
    this.cluster = cluster;
    ledgers = new PatientLedgers(Ledgers.through(connections));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A reading keeps its own failure.
  public void start() {
    thread.scheduleWithFixedDelay(this::read, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
  }

  public View view() {
    return view;
  }

  /** Each is run after every reading. */
  public List<Runnable> listeners() {
    return listeners;
  }

  private void read() {
    View last = view;
    try {
      List<Connector> connectors = cluster.connectors(name -> true);
      Mirrors mirrors = Mirrors.read(cluster.client(), connectors, ledgers);
      long nowMs = System.currentTimeMillis();
      Map<String, Watched> byId = new LinkedHashMap<>();
      for (Mirror mirror : mirrors.all()) {
        String id =
            Digest.hex(16, mirror.topic(), mirror.sink() == null ? "" : mirror.sink().name());
        Watched before = last.mirrors().get(id);
        History history = before == null ? new History() : before.history();
        history.see(mirror, nowMs);
        byId.put(id, new Watched(id, mirror, history));
      }
      view = new View(byId, connectors, mirrors.problems(), nowMs, null);
    } catch (RuntimeException failure) {
      view =
          new View(
              last.mirrors(),
              last.connectors(),
              last.problems(),
              last.readMs(),
              Refusal.wordsFor(failure));
    }
    listeners.forEach(Runnable::run);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    ledgers.close();
  }
}
