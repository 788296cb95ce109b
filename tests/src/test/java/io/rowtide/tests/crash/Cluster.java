package io.rowtide.tests.crash;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.tests.fixture.Servers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** Two distributed workers, and an operator who asks whichever of them answers. */
final class Cluster implements AutoCloseable {
  final String name;
  final boolean exactlyOnce;
  final List<ConnectWorker> workers;
  final StatusLog statuses;

  private final Map<String, JsonNode> stored = new ConcurrentHashMap<>();
  private final Set<String> stopped = ConcurrentHashMap.newKeySet();
  private final FaultLog log;
  private final List<TopicTail> tails;
  private final AtomicInteger turn = new AtomicInteger();

  Cluster(KafkaBroker broker, boolean exactlyOnce, FaultLog log) {
    this.log = log;
    statuses =
        new StatusLog(exactlyOnce, (source, why) -> Threads.daemon(() -> attend(source, why)));
    this.exactlyOnce = exactlyOnce;
    name = exactlyOnce ? "once" : "plain";
    String statusTopic = name + "-statuses";
    String offsetTopic = name + "-offsets";
    workers =
        Servers.unstartedPair(
            broker,
            options ->
                options
                    // Preparing fences no task, but keeps a stale leader out of the config topic.
                    .set("exactly.once.source.support", exactlyOnce ? "enabled" : "preparing")
                    .set("status.storage.topic", statusTopic)
                    .set("offset.storage.topic", offsetTopic)
                    .set("rebalance.timeout.ms", 20_000)
                    .set("fetch.max.wait.ms", 100)
                    .set("offset.flush.interval.ms", 1000)
                    // Fewer and larger writes leave a small machine some CPU for the faults.
                    .set("consumer.fetch.min.bytes", 1 << 20)
                    .set("consumer.fetch.max.wait.ms", 1000)
                    .set("consumer.metadata.max.age.ms", 2000)
                    .set("consumer.retry.backoff.ms", 100)
                    .set("producer.retry.backoff.ms", 100));
    Threads.forEach(workers, ConnectWorker::start);
    tails =
        List.of(
            new TopicTail(broker, statusTopic, statuses::note),
            // A key is a JSON array that begins with the connector's name.
            new TopicTail(
                broker, offsetTopic, (key, offset) -> stored.put(key.split("\"", -1)[1], offset)));
  }

  private void attend(String source, ConnectFailure why) {
    Patience.linger(Duration.ofSeconds(3));
    boolean stays = why != ConnectFailure.TOO_MANY_TASKS && statuses.isFailed(source);
    log.connectFailed(
        source, why + (stays ? ", and the suite restarted it" : ", and another task took over"));
    if (stays) {
      tell("restart " + source, client -> client.restart(source));
    }
  }

  void await(String what, Callable<Boolean> condition) {
    Patience.until(
        what,
        () -> {
          statuses.requireNoFailure();
          return condition.call();
        });
  }

  void create(String connector, Map<String, String> config) {
    tell("create " + connector, client -> client.update(connector, config));
  }

  void patch(String connector, Map<String, String> changes) {
    tell("reconfigure " + connector, client -> client.patch(connector, changes));
  }

  void delete(String connector) {
    tell("delete " + connector, client -> client.delete(connector));
  }

  /** Stops connectors, and resumes them after a job. */
  void whileStopped(List<String> connectors, Runnable job) {
    stopped.addAll(connectors);
    Threads.forEach(connectors, each -> tell("stop " + each, client -> client.stop(each)));
    for (String each : connectors) {
      await(
          each + " to stop",
          () ->
              ask("see " + each, client -> client.status(each))
                  .filter(status -> status.is(ConnectorStatus.State.STOPPED))
                  .isPresent());
    }
    job.run();
    Threads.forEach(connectors, each -> tell("resume " + each, client -> client.resume(each)));
    connectors.forEach(stopped::remove);
  }

  /** A stopped connector's task has no successor, so its last status may stand. */
  boolean hasReplaced(ConnectWorker worker) {
    return stopped.containsAll(statuses.runningOn(worker));
  }

  /** A field of a source's stored offset; empty if there is none. */
  String stored(String connector, String field) {
    return stored.containsKey(connector) ? stored.get(connector).path(field).asText() : "";
  }

  List<ConnectorOffset> offsets(String connector) {
    return ask("read the offsets of " + connector, client -> client.offsets(connector));
  }

  void tell(String what, Consumer<ConnectClient> order) {
    ask(
        what,
        client -> {
          order.accept(client);
          return true;
        });
  }

  private <T> T ask(String what, Function<ConnectClient, T> question) {
    return Patience.answer(
        what, () -> question.apply(workers.get(turn.incrementAndGet() % 2).client()));
  }

  @Override
  public void close() {
    workers.forEach(ConnectWorker::close);
    tails.forEach(TopicTail::close);
  }
}
