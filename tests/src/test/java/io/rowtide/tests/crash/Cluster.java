package io.rowtide.tests.crash;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.source.capture.offset.Checkpoint;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.source.capture.offset.OffsetCipher;
import io.rowtide.source.capture.offset.OffsetFormat;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Topics;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;

/** Two distributed workers, and an operator who asks whichever of them answers. */
final class Cluster implements AutoCloseable {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);

  final String name;
  final boolean exactlyOnce;
  final List<ConnectWorker> workers;
  final StatusLog statuses;

  private final Map<String, JsonNode> stored = new ConcurrentHashMap<>();
  private final Map<String, JsonNode> faults = new ConcurrentHashMap<>();
  private final Map<ConnectWorker, WorkerLog> logs = new ConcurrentHashMap<>();
  private final Set<String> stopped = ConcurrentHashMap.newKeySet();
  private final Set<String> clearing = ConcurrentHashMap.newKeySet();
  private final Object restarting = new Object();
  private final FaultLog log;
  private final List<TopicTail> tails;
  private final AtomicInteger turn = new AtomicInteger();

  Cluster(Stack stack, boolean exactlyOnce, FaultLog log) {
    KafkaBroker broker = stack.broker;
    this.log = log;
    statuses =
        new StatusLog(
            exactlyOnce,
            (source, why) -> Threads.daemon(() -> attend(source, why)),
            (connector, trace) -> Threads.daemon(() -> clearStatus(connector, trace)));
    this.exactlyOnce = exactlyOnce;
    name = exactlyOnce ? "once" : "plain";
    String statusTopic = name + "-statuses";
    String offsetTopic = name + "-offsets";
    workers =
        Servers.unstartedPair(
            broker,
            options ->
                (stack.hasLakes() ? options.withLake() : options)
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
            new TopicTail(broker, offsetTopic, this::noteOffset));
  }

  /** A key is a JSON array of the connector's name and the partition. */
  private void noteOffset(String key, JsonNode offset) {
    String connector = key.split("\"", -1)[1];
    if (key.contains("\"faults\"")) {
      faults.put(connector, offset);
    } else if (key.contains("\"prefix\"")) {
      stored.put(connector, offset);
    }
  }

  /** Does what rowtide status or Strimzi would. It touches no task, and so mends nothing. */
  private void clearStatus(String connector, String trace) {
    // Connect reports a failure twice, and two restarts that overlap can cancel each other for
    // good.
    if (!clearing.add(connector)) {
      return;
    }
    log.note(
        "  Connect shows %s as failed: %s".formatted(connector, trace.lines().findFirst().get()));
    Patience.linger(Duration.ofSeconds(5));
    synchronized (restarting) {
      clearing.remove(connector);
      tell("clear the status of " + connector, client -> client.restartInstance(connector));
    }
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
    // A leader that is suspended halfway through a stop can leave the connector with its tasks.
    Threads.forEach(connectors, each -> await(each + " to stop", () -> stop(each)));
    job.run();
    Threads.forEach(connectors, each -> tell("resume " + each, client -> client.resume(each)));
    connectors.forEach(stopped::remove);
  }

  private boolean stop(String connector) {
    tell("stop " + connector, client -> client.stop(connector));
    return Waiter.until(
        Duration.ofSeconds(15),
        Duration.ofMillis(250),
        () ->
            ask("see " + connector, client -> client.status(connector))
                .filter(status -> status.is(ConnectorStatus.State.STOPPED))
                .isPresent());
  }

  /** Runs a job while the workers are suspended, once the broker has finished their commits. */
  void betweenCommits(Runnable job) {
    workers.forEach(ConnectWorker::suspend);
    try (Topics topics = new Topics(workers.get(0).broker())) {
      ListTransactionsOptions ending =
          new ListTransactionsOptions()
              .filterStates(
                  List.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT));
      // A request may have been on its way at the first look.
      for (int look = 0; look < 2; look++) {
        await(
            "the commits to end",
            () -> Topics.join(topics.admin().listTransactions(ending).all()).isEmpty());
      }
      job.run();
    } finally {
      workers.forEach(ConnectWorker::wake);
    }
  }

  /** The connectors whose first task this worker runs, or ran when it was suspended. */
  List<String> runningOn(ConnectWorker worker) {
    return logs.computeIfAbsent(worker, WorkerLog::new).running();
  }

  /** A stopped connector's task has no successor. */
  boolean hasReplaced(ConnectWorker worker) {
    List<String> successors = runningOn(peerOf(worker));
    return runningOn(worker).stream()
        .allMatch(each -> successors.contains(each) || stopped.contains(each));
  }

  boolean runsNothingTwice() {
    return Collections.disjoint(runningOn(workers.get(0)), runningOn(workers.get(1)));
  }

  private ConnectWorker peerOf(ConnectWorker worker) {
    return workers.get(1 - workers.indexOf(worker));
  }

  Optional<Checkpoint> checkpoint(String source) {
    return fields(stored.get(source)).map(fields -> OffsetFormat.read(fields, OffsetCipher.NONE));
  }

  /** Whether a source has stored a fault of this table. */
  boolean holds(String source, String table) {
    return fields(faults.get(source)).stream()
        .flatMap(fields -> FaultOffset.read(fields).faults().stream())
        .anyMatch(fault -> fault.table() != null && fault.table().name().equals(table));
  }

  private static Optional<Map<String, Object>> fields(JsonNode offset) {
    return Optional.ofNullable(offset)
        .filter(JsonNode::isObject)
        .map(object -> JSON.convertValue(object, new TypeReference<Map<String, Object>>() {}));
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
