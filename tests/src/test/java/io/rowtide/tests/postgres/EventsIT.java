package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.tests.fixture.TopicRecord;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What other consumers of the topics see. */
class EventsIT extends PostgresCase {
  @Test
  void eventsAreDebeziumsEnvelopeInOneChain() {
    source.execute(TABLE, "INSERT INTO t VALUES (1, 1), (2, NULL)");
    capture.start();
    pipeline.awaitRecords("t", 2);
    source.execute(
        "UPDATE t SET n = 5 WHERE id = 1", "UPDATE t SET id = 9 WHERE id = 2", "TRUNCATE t");

    List<TopicRecord> records = pipeline.awaitRecords("t", 7);

    assertThat(records.get(4).isTombstone()).isTrue();
    assertThat(records.get(4).key().toString()).isEqualTo("{\"id\":2}");
    assertThat(records.get(0).valueSchema().path("name").asText())
        .isEqualTo(pipeline.topic("t") + ".Envelope");
    List<JsonNode> events = events("t");
    assertThat(events)
        .map(e -> e.path("op").asText())
        .containsExactly("r", "r", "u", "d", "c", "t");
    assertThat(events)
        .map(e -> e.at("/source/snapshot").asText())
        .startsWith("true", "last", "false");
    assertThat(events.get(4).path("after").toString()).isEqualTo("{\"id\":9,\"n\":null}");
    assertThat(events)
        .map(e -> e.at("/source/position").asText())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(events).map(e -> e.at("/source/seq").asLong()).isSorted().doesNotHaveDuplicates();
    for (int i = 1; i < events.size(); i++) {
      assertThat(events.get(i).at("/source/prev"))
          .isEqualTo(events.get(i - 1).at("/source/position"));
      assertThat(events.get(i).at("/source/generation")).isEqualTo(events.get(0).at("/source/seq"));
    }
  }

  @Test
  void unchangedAndLiteralCellsAreListed() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, f float8, big text)",
        "ALTER TABLE t ALTER big SET STORAGE EXTERNAL",
        "INSERT INTO t VALUES (1, 1, repeat('x', 9000))");
    capture.start();
    pipeline.awaitRecords("t", 1);
    source.execute("UPDATE t SET f = 'NaN'");

    JsonNode update = pipeline.awaitRecords("t", 2).get(1).value();

    assertThat(update.at("/after/big").asText()).isEqualTo("__debezium_unavailable_value");
    assertThat(update.path("unchanged").toString()).isEqualTo("[\"big\"]");
    assertThat(update.path("literals").toString()).isEqualTo("{\"after.f\":\"NaN\"}");
  }

  @Test
  void replayGivesAChangeTheSamePosition() {
    source.execute(TABLE);
    capture.set("heartbeat.interval.ms", 100).start();
    awaitSettled();
    stopCapture();
    List<ConnectorOffset> before = capture.offsets();
    source.execute(
        "SELECT pg_copy_logical_replication_slot('%s', '%<s_copy')".formatted(slot), THREE_ROWS);
    capture.resume();
    pipeline.awaitRecords("t", 4);

    stopCapture();
    capture.patchOffsets(before.get(0));
    capture.set("slot.name", slot + "_copy").start();

    List<String> positions =
        pipeline.awaitRecords("t", 7).stream()
            .map(r -> r.value().at("/source/position").asText())
            .toList();
    assertThat(positions.subList(4, 7)).isEqualTo(positions.subList(1, 4));
  }

  @Test
  void tableCanBeSpreadByKeyWithoutTombstones() {
    source.execute(TABLE, "INSERT INTO t SELECT i, i FROM generate_series(1, 40) i");
    capture
        .set("topic.creation.default.partitions", 4)
        .set("topic.creation.default.replication.factor", 1)
        .set("table.public.t.topic.partitioning", " KEY ")
        .set("tombstones.on.delete", "False")
        .start();
    pipeline.awaitRecords("t", 40);
    source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET n = 0");

    List<TopicRecord> records = pipeline.awaitRecords("t", 80);

    assertThat(records).noneMatch(TopicRecord::isTombstone);
    assertThat(records.stream().map(TopicRecord::partition).distinct()).hasSize(4);
    assertThat(records).allMatch(record -> record.value().at("/source/prev").isNull());
  }
}
