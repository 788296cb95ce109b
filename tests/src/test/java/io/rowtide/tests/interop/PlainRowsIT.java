package io.rowtide.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Pipeline;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PlainRowsIT {
  private static final String KEY =
      """
      {"schema": {"type": "struct", "fields": [{"field": "id", "type": "int32"}]}, "payload": {"id": %s}}""";
  private static final String VALUE =
      """
      {"schema": {"type": "struct", "fields": [
        {"field": "name", "type": "string", "optional": true},
        {"field": "seen", "type": "int64", "name": "org.apache.kafka.connect.data.Timestamp"}]},
       "payload": {"name": %s, "seen": 1500}}""";

  @AutoClose private final Pipeline pipeline = new Pipeline();
  private final String topic = pipeline.topic("people");

  @Test
  void rowsAreUpsertedAndTombstonesDeleteEvenAsATasksFirstRecord() {
    Connector sink = pipeline.sinkConnector();
    send(1, "\"ann\"");
    send(2, "\"bob\"");
    send(3, "\"cy\"");
    send(1, "null");
    pipeline.topics().send(topic, KEY.formatted(2), null);
    sink.start();
    awaitRows("1 - 1970-01-01 00:00:01.5", "3 cy 1970-01-01 00:00:01.5");
    pipeline.await("the commit", () -> Offsets.committed(pipeline, topic) == 5);

    sink.restart();
    pipeline.topics().send(topic, KEY.formatted(1), null);

    awaitRows("3 cy 1970-01-01 00:00:01.5");
    pipeline.await("the commit", () -> Offsets.committed(pipeline, topic) == 6);
    assertThat(pipeline.target().rows("SELECT updated, deleted, duplicates FROM _rowtide_ledger"))
        .containsExactly(List.of("4", "2", "0"));
  }

  /** As docs/start/migrate.md has it, for a producer that has no snapshot.version. */
  @Tag("long")
  @Test
  void aMirrorThatWasLostIsBegunAgainWithoutItsLedgerEntry() {
    Connector sink = pipeline.sinkConnector().set("gap.wait.ms", 100);
    send(1, "\"ann\"");
    sink.start();
    pipeline.await("the commit", () -> Offsets.committed(pipeline, topic) == 1);
    pipeline.target().execute("DROP TABLE people");
    send(2, "\"bob\"");
    assertThat(sink.awaitFailure()).contains("dropped or emptied");

    pipeline.target().execute("DELETE FROM _rowtide_ledger WHERE mirror = 'people'");
    sink.restart();
    send(1, "\"ann\"");

    awaitRows("1 ann 1970-01-01 00:00:01.5", "2 bob 1970-01-01 00:00:01.5");
  }

  private void send(int id, String name) {
    pipeline.topics().send(topic, KEY.formatted(id), VALUE.formatted(name));
  }

  private void awaitRows(String... rows) {
    String sql = "SELECT concat_ws(' ', id, coalesce(name, '-'), seen) FROM people ORDER BY id";
    pipeline.awaitAsserted(() -> assertThat(pipeline.target().column(sql)).containsExactly(rows));
  }
}
