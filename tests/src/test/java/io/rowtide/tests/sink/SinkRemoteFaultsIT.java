package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.MemoryStore;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Faults that the ledger cannot record, of a task on another worker than its connector. */
@Tag("long")
class SinkRemoteFaultsIT {
  @Test
  void theTasksOwnWorkerShowsThemAndNoRestartIsNeeded() throws IOException {
    try (ConnectWorker first = Servers.privateWorker();
        SinkRig rig = new SinkRig(new Pipeline(first))) {
      List<Script> tables = List.of(rig.table("a"), rig.table("b"));
      tables.forEach(table -> table.snapshot(row(1, "a")));
      rig.sink
          .set("tasks.max", 2)
          .set("retry.timeout.ms", 1000)
          .set(
              "consumer.override.partition.assignment.strategy", RoundRobinAssignor.class.getName())
          .expectHeldTables();
      rig.start();
      rig.awaitRows("SELECT sum(inserted) FROM _rowtide_ledger", "2");
      try (ConnectWorker second = Servers.peerOf(first)) {
        rig.pipeline.await(
            "a task on each worker",
            () -> Set.copyOf(status(rig).path("tasks").findValuesAsText("worker_id")).size() == 2);
        String home = status(rig).at("/connector/worker_id").asText();

        // The instance only reads, and so meets nothing.
        rig.target.execute(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
            "CREATE TRIGGER no_room BEFORE UPDATE ON _rowtide_ledger EXECUTE FUNCTION no_room()");
        tables.forEach(table -> table.insert(2, "b").flush());
        rig.pipeline.awaitAsserted(
            () -> {
              JsonNode connector = status(rig).path("connector");
              assertThat(connector.path("worker_id").asText()).isNotEqualTo(home);
              assertThat(connector.path("trace").asText())
                  .contains("TablesHeldException", "Cannot write the mirror");
            });

        rig.target.execute("DROP TRIGGER no_room ON _rowtide_ledger");
        rig.awaitNotes("a", "1 a", "2 b");
        rig.awaitNotes("b", "1 a", "2 b");
        second.client().restartInstance(rig.sink.name());
        rig.pipeline.await("a clear status", () -> rig.sink.failure().isEmpty());
        rig.sink.delete();
      }
    }
  }

  @Test
  void whereTheWorkerCannotShowThemTheTaskFailsWithThem() {
    MockProducer<byte[], byte[]> topic =
        new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
    new Script(topic, "t", new TableId("public", "notes"))
        .snapshot(row(1, "a"))
        .columns("id integer")
        .insert(2);
    MemoryStore store = new MemoryStore();
    StoreFactory embedded =
        new StoreFactory() {
          @Override
          public MirrorStore connect() {
            return store;
          }

          @Override
          public boolean isEmbedded() {
            return true;
          }
        };
    try (InProcessSink task =
        new InProcessSink(embedded, Map.of("name", "unheard", "block.action", "pause"))) {
      task.catchUp(topic.history());
      Wait.atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> task.catchUp(topic.history()))
                      .hasMessageContainingAll("column note is gone", "another worker"));
    }
  }

  private static JsonNode status(SinkRig rig) throws IOException {
    URI status = rig.pipeline.worker().url().resolve("/connectors/" + rig.sink.name() + "/status");
    try (InputStream body = status.toURL().openStream()) {
      return new ObjectMapper().readTree(body);
    }
  }
}
