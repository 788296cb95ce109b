package io.rowtide.tests.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.source.capture.offset.TableState;
import io.rowtide.tests.fixture.TopicRecord;
import io.rowtide.tests.fixture.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.kafka.clients.admin.TransactionListing;

/** Starts the connectors, and kills the sources and the workers in the first snapshots. */
final class FirstLoad {
  /** Makes a snapshot last for over a minute, at no cost in CPU. */
  private static final Duration DELAY = Duration.ofMillis(30);

  private final Stage stage;
  private final Cluster cluster;
  private final List<Capture> resumable;

  FirstLoad(Stage stage) {
    this.stage = stage;
    cluster = stage.cluster;
    resumable = stage.captures(Capture.Method.LOG);
  }

  void run(Random random) {
    try (Topics topics = new Topics(stage.stack.broker)) {
      SlowRefresh refresh = new SlowRefresh(stage, topics);
      Threads.forEach(stage.sinks, sink -> cluster.create(sink.name, sink.config()));
      // These come before the writers, who would leave no quiet moment to install triggers in.
      List<Capture> polling = stage.captures(Capture.Method.TRIGGER, Capture.Method.QUERY);
      Threads.forEach(polling, this::start);
      polling.forEach(
          capture ->
              cluster.await(
                  "an offset of " + capture,
                  () -> capture.storedState(capture.steady).isPresent()));
      refresh.awaitMirrored();
      stage.stack.sources.forEach(site -> site.proxy().delayAnswers(DELAY));
      refresh.begin();
      Threads.forEach(resumable, this::start);
      try (Workload workload = new Workload(stage.captures, random)) {
        awaitCursorsMove();
        if (!cluster.exactlyOnce) {
          killSources();
          awaitCursorsMove();
        }
        refresh.awaitUnderWay();
        killWorkers(topics);
        refresh.requireUnfinished();
        resumable.forEach(
            capture ->
                assertThat(events(topics, capture, "\"snapshot\":\"last\""))
                    .as("the end of the slowed snapshot of " + capture)
                    .isEmpty());
        stage.stack.sources.forEach(site -> site.proxy().mend());
        Threads.forEach(cluster.workers, ConnectWorker::start);
        refresh.finish();
        workload.awaitMore();
      }
      for (Capture capture : resumable) {
        cluster.await("the first load of " + capture, () -> capture.isSettledSince(Instant.EPOCH));
        requireOneGeneration(topics, capture);
      }
    }
  }

  private void start(Capture capture) {
    cluster.create(capture.name, capture.config());
  }

  /** The broker would abort their open transactions after a minute, which a restart waits for. */
  private void killWorkers(Topics topics) {
    for (ConnectWorker worker : cluster.workers) {
      stage.log.inject(Fault.KILL_WORKER, "one of both, in snapshots");
      worker.kill();
    }
    List<String> open =
        Topics.join(topics.admin().listTransactions().all()).stream()
            .map(TransactionListing::transactionalId)
            .toList();
    Topics.join(topics.admin().fenceProducers(open).all());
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
          List<String> before = cursor(capture);
          cluster.await(
              "the snapshot of " + capture + " to go on", () -> !cursor(capture).equals(before));
        });
  }

  private static List<String> cursor(Capture capture) {
    Optional<TableState> state = capture.storedState(capture.steady);
    List<String> cursor = state.isEmpty() ? List.of() : state.get().cursor();
    assertThat(cursor).as("the cursor of the slowed snapshot of " + capture).isNotNull();
    return cursor;
  }

  private static List<TopicRecord> events(Topics topics, Capture capture, String text) {
    return topics.read(capture.topic(capture.steady)).stream()
        .filter(event -> !event.isTombstone() && event.rawValue().contains(text))
        .toList();
  }

  /** A snapshot that began again would be a new generation. */
  private static void requireOneGeneration(Topics topics, Capture capture) {
    assertThat(
            events(topics, capture, "\"op\":\"r\"").stream()
                .map(event -> event.value().at("/source/generation").asLong())
                .distinct())
        .as("generations of " + capture.steady)
        .hasSize(1);
  }
}
