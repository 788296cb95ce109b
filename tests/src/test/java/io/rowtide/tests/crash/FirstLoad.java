package io.rowtide.tests.crash;

import java.time.Duration;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.Server;
import io.rowtide.tests.fixture.Topics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Starts the connectors, and kills every source and then both workers in their first snapshots. */
final class FirstLoad {
  /**
   * With no worker left to fence it, a dead one's transaction holds up a start until it expires.
   */
  static final Map<String, String> SHORT_TRANSACTIONS =
      Map.of("producer.override.transaction.timeout.ms", "15000");

  /** Makes a snapshot last for minutes, at no cost in CPU. */
  private static final Duration DELAY = Duration.ofMillis(50);

  private static final Pattern CURSOR = Pattern.compile(" reading -?\\d+$");

  private final Stage stage;
  private final Cluster cluster;
  private final List<Capture> resumable;

  FirstLoad(Stage stage) {
    this.stage = stage;
    cluster = stage.cluster;
    resumable = stage.captures(Capture.Method.LOG, Capture.Method.TRIGGER);
  }

  void run(Random random) {
    try (Topics topics = new Topics(stage.stack.broker)) {
      SlowRefresh refresh = new SlowRefresh(stage, topics);
      Threads.forEach(stage.sinks, sink -> cluster.create(sink.name, sink.config()));
      refresh.awaitMirrored();
      stage.stack.sources.forEach(site -> site.proxy().delayAnswers(DELAY));
      Threads.forEach(stage.captures, this::start);
      refresh.begin();
      awaitCursorsMove();
      try (Workload workload = new Workload(stage.captures, random)) {
        workload.awaitMore();
        killSources();
        awaitCursorsMove();
        refresh.awaitUnderWay();
        cluster.workers.forEach(ConnectWorker::kill);
        cluster.workers.forEach(
            worker -> stage.log.inject(Fault.KILL_WORKER, "both, in snapshots"));
        refresh.requireUnfinished();
        Threads.forEach(cluster.workers, Server::start);
        awaitCursorsMove();
        stage.stack.sources.forEach(site -> site.proxy().mend());
        if (cluster.exactlyOnce) {
          Threads.forEach(stage.captures, capture -> cluster.create(capture.name, capture.config()));
        }
        refresh.finish();
        workload.awaitMore();
      }
      for (Capture capture : resumable) {
        cluster.await("the first load of " + capture, capture::isSettled);
        requireOneGeneration(topics, capture);
      }
    }
  }

  private void start(Capture capture) {
    Map<String, String> config = capture.config();
    config.putAll(cluster.exactlyOnce ? SHORT_TRANSACTIONS : Map.of());
    cluster.create(capture.name, config);
  }

  private void killSources() {
    Threads.forEach(
        stage.stack.sources,
        site -> {
          stage.log.inject(Fault.KILL_SOURCE, site + ", in snapshots");
          site.engine().server().kill();
          site.engine().server().start();
        });
  }

  /** This also shows that the last fault came before the snapshots' ends. */
  private void awaitCursorsMove() {
    Threads.forEach(
        resumable,
        capture -> {
          String before = cursor(capture);
          cluster.await(
              "the snapshot of " + capture + " to go on", () -> !cursor(capture).equals(before));
        });
  }

  private static String cursor(Capture capture) {
    String state = capture.storedState(capture.steady);
    assertThat(state).as("the slowed snapshot of " + capture).doesNotEndWith(" whole");
    Matcher cursor = CURSOR.matcher(state);
    return cursor.find() ? cursor.group() : "";
  }

  /** A snapshot that began again would be a new generation. */
  private static void requireOneGeneration(Topics topics, Capture capture) {
    assertThat(
            topics.read(capture.topic(capture.steady)).stream()
                .filter(event -> !event.isTombstone() && event.rawValue().contains("\"op\":\"r\""))
                .map(event -> event.value().at("/source/generation").asLong())
                .distinct())
        .as("generations of " + capture.steady)
        .hasSize(1);
  }
}
