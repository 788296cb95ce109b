package io.rowtide.tests.crash;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.tests.fixture.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Carries faults out, and undoes what an outside cause would. It never restarts a failed task. */
final class Injector {
  private final Stage stage;
  private final Cluster cluster;
  private final FaultLog log;
  private final Oracle oracle;
  private final Map<Sink, Integer> tasks = new ConcurrentHashMap<>();

  Injector(Stage stage, Oracle oracle) {
    this.stage = stage;
    this.oracle = oracle;
    cluster = stage.cluster;
    log = stage.log;
  }

  /** Any number may run at once. Those that have one victim take turns, by its lock. */
  void inject(Fault fault, Random random) {
    switch (fault) {
      case KILL_WORKER -> killWorker(random);
      case KILL_BROKER -> kill(fault, stage.stack.broker, "broker", random);
      case KILL_SOURCE -> kill(fault, pick(stage.stack.sources, random), random);
      case KILL_TARGET -> kill(fault, pick(stage.stack.targets, random), random);
      case CUT_CONNECTIONS, STALL_CONNECTIONS ->
          disturb(fault, pick(stage.stack.sites(), random), random);
      case SUSPEND_WORKER -> suspendWorker(random);
      case REBALANCE -> rebalance(random);
      case RESET_SINK_OFFSETS -> resetOffsets(pick(stage.sinks, random));
      case RESNAPSHOT -> resnapshot(pick(stage.stack.sources, random));
      case STALE_SOURCE_OFFSET -> storeStaleOffsets(random);
    }
  }

  private void kill(Fault fault, Site site, Random random) {
    kill(fault, site.engine().server(), site.name(), random);
  }

  private void kill(Fault fault, LocalServer server, String name, Random random) {
    synchronized (server) {
      log.inject(fault, name);
      server.kill();
      Patience.linger(random, 2000);
      server.start();
    }
  }

  private void killWorker(Random random) {
    synchronized (cluster) {
      ConnectWorker victim = busyWorker(random);
      kill(Fault.KILL_WORKER, victim, describe(victim), random);
    }
  }

  private void disturb(Fault fault, Site site, Random random) {
    Proxy proxy = site.proxy();
    synchronized (proxy) {
      log.inject(fault, site);
      if (fault == Fault.STALL_CONNECTIONS) {
        proxy.stall();
        Patience.linger(random, 10_000);
      } else {
        proxy.loseAnswers();
        Patience.linger(random, 2000);
      }
      if (fault == Fault.CUT_CONNECTIONS || random.nextBoolean()) {
        proxy.cutAll();
      }
      proxy.mend();
    }
  }

  /**
   * Only exactly-once mode fences a stale query or trigger task, so without it they sit this out.
   */
  private void suspendWorker(Random random) {
    synchronized (cluster) {
      if (cluster.exactlyOnce) {
        suspendUntilReplaced(random);
      } else {
        stage.captures(Capture.Method.LOG).stream()
            .filter(capture -> capture.site.kind() == Site.Kind.POSTGRES)
            .forEach(oracle::allowSnapshot);
        cluster.whileStopped(
            names(stage.captures(Capture.Method.QUERY, Capture.Method.TRIGGER)),
            () -> suspendUntilReplaced(random));
      }
    }
  }

  private void suspendUntilReplaced(Random random) {
    ConnectWorker victim = busyWorker(random);
    // Servers take up to a minute to end a silent session, and its locks keep a successor out.
    boolean sever = random.nextInt(4) > 0;
    log.inject(Fault.SUSPEND_WORKER, describe(victim) + (sever ? ", and its sessions end" : ""));
    victim.suspend();
    try {
      cluster.await("the tasks to move", () -> cluster.hasReplaced(victim));
      if (sever) {
        stage.stack.sites().forEach(site -> site.proxy().cutAll());
      }
      Patience.linger(random, 6000);
    } finally {
      victim.wake();
    }
    // It is healthy before it knows that it was replaced. Were its successor killed then, it would
    // keep its fenced tasks, and Connect would go on calling them running.
    cluster.await("the worker to rejoin", () -> !cluster.hasReplaced(victim));
  }

  private void rebalance(Random random) {
    if (random.nextInt(4) == 0) {
      synchronized (cluster) {
        ConnectWorker victim = busyWorker(random);
        log.inject(Fault.REBALANCE, describe(victim) + ", leaves and joins");
        victim.restart();
      }
      return;
    }
    Sink sink = pick(stage.sinks, random);
    int count = tasks.merge(sink, 2, (old, two) -> old % 3 + 1);
    log.inject(Fault.REBALANCE, sink + " goes to " + count + " tasks");
    cluster.patch(sink.name, Map.of("tasks.max", Integer.toString(count)));
  }

  private void resetOffsets(Sink sink) {
    synchronized (sink) {
      log.inject(Fault.RESET_SINK_OFFSETS, sink);
      cluster.whileStopped(
          List.of(sink.name),
          () -> cluster.tell("reset " + sink, client -> client.deleteOffsets(sink.name)));
    }
  }

  /** A snapshot that did not wait for the unseen commit would take its rows back for good. */
  private void resnapshot(Site site) {
    List<Capture> captures =
        stage.captures.stream().filter(each -> each.site.equals(site)).toList();
    Capture logged = captures.get(0);
    synchronized (site.engine().server()) {
      log.inject(Fault.RESNAPSHOT, site + ", by each method, across an unseen commit");
      captures.stream().skip(1).forEach(Capture::snapshotAgain);
      try (Session session = logged.database.open()) {
        Patience.insist(
            "update " + logged.shifting,
            () ->
                session.execute(
                    "ROLLBACK", "BEGIN", Statements.update(logged, logged.shifting, "", 0, 100)));
        // MySQL and MariaDB cannot validate a config while they hold commits.
        CompletableFuture<Void> asking = new CompletableFuture<>();
        CompletableFuture<Void> asked = asking.thenRunAsync(logged::snapshotAgain, Threads::daemon);
        UnseenCommit.during(
            logged,
            session,
            () -> {
              asking.complete(null);
              Waiter.until(
                  Duration.ofSeconds(site.kind() == Site.Kind.POSTGRES ? 20 : 2),
                  () -> asked.isDone() && logged.hasAnswered());
              Patience.linger(Duration.ofSeconds(2));
            });
        Threads.join(List.of(asked));
      }
    }
  }

  private void storeStaleOffsets(Random random) {
    synchronized (cluster) {
      Capture.Method method = random.nextInt(3) == 0 ? Capture.Method.TRIGGER : Capture.Method.LOG;
      List<Capture> captures = stage.captures(method);
      Map<String, List<ConnectorOffset>> stale = new HashMap<>();
      captures.forEach(capture -> stale.put(capture.name, cluster.offsets(capture.name)));
      Patience.linger(random, 6000);
      log.inject(Fault.STALE_SOURCE_OFFSET, captures);
      captures.stream()
          .filter(
              each -> method == Capture.Method.TRIGGER || each.site.kind() == Site.Kind.POSTGRES)
          .forEach(oracle::allowSnapshot);
      Map<String, Long> reached = new HashMap<>();
      cluster.whileStopped(
          names(captures),
          () ->
              stale.forEach(
                  (name, offsets) -> {
                    reached.put(name, storedLog(name));
                    cluster.tell("rewind " + name, client -> client.patchOffsets(name, offsets));
                  }));
      // Until then, the offsets would not show the snapshots that are to come.
      reached.forEach(
          (name, place) -> cluster.await("a new offset of " + name, () -> storedLog(name) > place));
    }
  }

  private long storedLog(String source) {
    return Long.parseLong(cluster.stored(source, "log"));
  }

  private ConnectWorker busyWorker(Random random) {
    int first = random.nextInt(2);
    cluster.await(
        "a running task",
        () ->
            cluster.workers.stream().anyMatch(each -> !cluster.statuses.runningOn(each).isEmpty()));
    boolean idle = cluster.statuses.runningOn(cluster.workers.get(first)).isEmpty();
    return cluster.workers.get(idle ? 1 - first : first);
  }

  private String describe(ConnectWorker worker) {
    return "%s, which runs %s"
        .formatted(worker.log().getFileName(), cluster.statuses.runningOn(worker))
        .replace(".log", "")
        .replace(cluster.name + "_", "");
  }

  private static List<String> names(List<Capture> captures) {
    return captures.stream().map(capture -> capture.name).toList();
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
