package io.rowtide.tests.crash;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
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
  private final DatabaseFaults databases;
  private final LakeFaults lakes;
  private final Map<Sink, Integer> tasks = new ConcurrentHashMap<>();

  Injector(Stage stage, Oracle oracle) {
    this.stage = stage;
    this.oracle = oracle;
    cluster = stage.cluster;
    log = stage.log;
    databases = new DatabaseFaults(stage, oracle);
    lakes = new LakeFaults(stage);
  }

  /** Any number may run at once. Those that have one victim take turns, by its lock. */
  void inject(Fault fault, Random random) {
    switch (fault) {
      case KILL_WORKER -> killWorker(random);
      case KILL_BROKER -> killBroker(random);
      case KILL_SOURCE -> kill(fault, pick(stage.stack.sources, random), random);
      case KILL_TARGET -> kill(fault, pick(stage.stack.targets, random), random);
      case CUT_CONNECTIONS, STALL_CONNECTIONS ->
          disturb(fault, pick(stage.stack.sites(), random), random);
      case SUSPEND_WORKER -> suspendWorker(random);
      case REBALANCE -> rebalance(random);
      case RESET_SINK_OFFSETS -> resetOffsets(pick(stage.sinks, random));
      case RESNAPSHOT -> resnapshot(pick(stage.stack.sources, random));
      case HOLD_AT_SOURCE -> databases.holdAtSource(pick(stage.captures, random), random);
      case HOLD_AT_SINK -> {
        Sink sink = pick(stage.sinks, random);
        databases.holdAtSink(sink, pick(sink.captures, random), random);
      }
      case SOURCE_FAILOVER, LOSSY_SOURCE_FAILOVER ->
          databases.failOver(fault, pick(stage.stack.sources, random));
      case TARGET_FAILOVER, LOSSY_TARGET_FAILOVER ->
          databases.failOver(fault, pick(stage.stack.targets, random));
      case STALE_SOURCE_OFFSET -> storeStaleOffsets(random);
      case CUT_STORE -> lakes.cutStore(random);
      case LOSE_LOCAL_MAP -> lakes.loseMap(pick(stage.sinks, random));
      case TEAR_LOCAL_MAP -> tearMaps(random);
      case SPARK_COMPACTION -> {
        Capture capture = pick(stage.captures, random);
        String table = pick(capture.tables(), random);
        stage.sinks.forEach(sink -> lakes.compact(sink, capture, table));
      }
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

  /**
   * A lone broker that dies between a commit and its markers can skip them when it restarts, and
   * that transaction then hangs for good. So it is killed between commits, in open transactions.
   */
  private void killBroker(Random random) {
    KafkaBroker broker = stage.stack.broker;
    if (cluster.exactlyOnce) {
      synchronized (cluster) {
        cluster.betweenCommits(broker::kill);
        kill(Fault.KILL_BROKER, broker, "broker", random);
      }
    } else {
      kill(Fault.KILL_BROKER, broker, "broker", random);
    }
  }

  private void killWorker(Random random) {
    synchronized (cluster) {
      ConnectWorker victim = busyWorker(random);
      kill(Fault.KILL_WORKER, victim, describe(victim), random);
    }
  }

  private void tearMaps(Random random) {
    synchronized (cluster) {
      ConnectWorker victim = busyWorker(random);
      victim.kill();
      lakes.tearMaps(random);
      victim.start();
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

  /** Without exactly-once mode it can wake and store a stale offset, which costs a snapshot. */
  private void suspendWorker(Random random) {
    synchronized (cluster) {
      if (!cluster.exactlyOnce) {
        stage.captures.forEach(this::allowStaleOffset);
      }
      suspendUntilReplaced(random);
    }
  }

  /** A slot and a shadow table are released as offsets are stored, and a binlog is not. */
  private void allowStaleOffset(Capture capture) {
    if (capture.method == Capture.Method.TRIGGER || capture.site.kind() == Site.Kind.POSTGRES) {
      oracle.allowSnapshot(capture);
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
    cluster.await("the worker to rejoin", cluster::runsNothingTwice);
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
    List<Capture> captures = stage.capturesOf(site);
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
      captures.forEach(this::allowStaleOffset);
      cluster.whileStopped(
          names(captures),
          () ->
              stale.forEach(
                  (name, offsets) ->
                      cluster.tell(
                          "rewind " + name, client -> client.patchOffsets(name, offsets))));
    }
  }

  private ConnectWorker busyWorker(Random random) {
    int first = random.nextInt(2);
    cluster.await(
        "a running task",
        () -> cluster.workers.stream().anyMatch(each -> !cluster.runningOn(each).isEmpty()));
    boolean idle = cluster.runningOn(cluster.workers.get(first)).isEmpty();
    return cluster.workers.get(idle ? 1 - first : first);
  }

  private String describe(ConnectWorker worker) {
    return "%s, which runs %s"
        .formatted(worker.log().getFileName(), cluster.runningOn(worker))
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
