package io.rowtide.tests.benchmark.scale;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.benchmark.contender.ConnectReplication;
import io.rowtide.tests.benchmark.trial.Run;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;

/**
 * Two source connectors take half the tables each. After their snapshots into one sink task, a
 * worker and three sink tasks join, and changes follow.
 */
record Sharing(Run run) {
  private static final int SINK_TASKS = 4;

  void check() {
    Pipeline pipeline = ((ConnectReplication) run.replication()).pipeline();
    List<String> tables = run.orders().tables();
    String secondHalf =
        tables.stream()
            .skip(tables.size() / 2)
            .map(table -> pipeline.source().schema() + "." + table)
            .collect(Collectors.joining(","));
    String prefix = pipeline.prefix() + "b";
    Connector second =
        new Connector(pipeline.worker().client(), prefix + "-source")
            .set(pipeline.sourceConnector().config())
            .set("name", prefix + "-source")
            .set("topic.prefix", prefix)
            .set("tables", secondHalf);
    pipeline.sourceConnector().set("tables.exclude", secondHalf);
    Connector sink =
        pipeline
            .sinkConnector()
            .set("topics.regex", pipeline.prefix() + "b?\\..*")
            .set("tasks.max", 1)
            .set("consumer.override.metadata.max.age.ms", 500)
            .set(
                "consumer.override.partition.assignment.strategy",
                RoundRobinAssignor.class.getName());

    run.orders().fill(run.rows());
    second.start();
    pipeline.patience(Duration.ofMinutes(5)).start().awaitMirrored(tables.toArray(String[]::new));
    show("With one worker and one sink task", pipeline, second, 1, 1);

    try (ConnectWorker peer = pipeline.worker().peer("second-worker")) {
      peer.start();
      sink.patch("tasks.max", Integer.toString(SINK_TASKS));
      show("With two workers and four sink tasks", pipeline, second, 2, SINK_TASKS);
      run.orders().change(run.rows());
      pipeline.awaitMirrored(tables.toArray(String[]::new));
      second.requireNoFailure();
      List.of(second, sink, pipeline.sourceConnector()).forEach(Connector::delete);
    }
  }

  /** Waits until every sink task has tables and every worker a task, and prints which. */
  private void show(String title, Pipeline pipeline, Connector second, int workers, int tasks) {
    Map<String, String> places = new TreeMap<>();
    Map<String, List<String>> tablesOfTask = new TreeMap<>();
    pipeline.awaitAsserted(
        () -> {
          places.clear();
          tablesOfTask.clear();
          for (Connector each :
              List.of(pipeline.sourceConnector(), second, pipeline.sinkConnector())) {
            places.putAll(places(pipeline.worker(), each));
          }
          tablesOfTask.putAll(assignment(pipeline));
          assertThat(places).hasSize(2 + tasks);
          assertThat(Set.copyOf(places.values())).hasSize(workers);
          assertThat(tablesOfTask.values()).hasSize(tasks).noneMatch(List::isEmpty);
          assertThat(tablesOfTask.values().stream().flatMap(List::stream))
              .containsExactlyInAnyOrderElementsOf(run.orders().tables());
        });
    System.out.println("    " + title);
    places.forEach(
        (task, worker) ->
            System.out.printf(
                "      %-18s on %s  %s%n",
                task, worker, String.join(" ", tablesOfTask.getOrDefault(task, List.of()))));
  }

  /** The worker of each running task. */
  private static Map<String, String> places(ConnectWorker worker, Connector connector)
      throws IOException {
    URI status = worker.url().resolve("/connectors/" + connector.name() + "/status");
    Map<String, String> places = new HashMap<>();
    try (InputStream body = status.toURL().openStream()) {
      for (JsonNode task : new ObjectMapper().readTree(body).path("tasks")) {
        if (task.path("state").asText().equals("RUNNING")) {
          places.put(connector.name() + "-" + task.path("id"), task.path("worker_id").asText());
        }
      }
    }
    return places;
  }

  private static Map<String, List<String>> assignment(Pipeline pipeline) {
    String group = "connect-" + pipeline.sinkConnector().name();
    Map<String, List<String>> tables = new HashMap<>();
    for (MemberDescription member :
        Topics.join(pipeline.topics().admin().describeConsumerGroups(List.of(group)).all())
            .get(group)
            .members()) {
      tables.put(
          member.clientId().replace("connector-consumer-", ""),
          member.assignment().topicPartitions().stream()
              .map(partition -> partition.topic().replaceFirst(".*\\.", ""))
              .sorted()
              .toList());
    }
    return tables;
  }
}
