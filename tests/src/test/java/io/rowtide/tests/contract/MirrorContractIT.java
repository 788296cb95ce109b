package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.TopicRecord;
import io.rowtide.tests.fixture.Writers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds on every route: once writes stop, the mirror equals the source. */
@ParameterizedClass
@MethodSource(Route.ALL)
class MirrorContractIT {
  @AutoClose private final Pipeline pipeline;
  private final Database source;
  private final Database target;
  private final Connector capture;

  MirrorContractIT(Route route) {
    pipeline = route.pipeline();
    source = pipeline.source();
    target = pipeline.target();
    capture = pipeline.sourceConnector();
  }

  @Test
  void followsEveryKindOfChangeAndARestart() {
    Rows.create(source, 5);
    pipeline.start().awaitMirrored("t");

    apply(
        "INSERT INTO t VALUES (6, NULL)",
        "UPDATE t SET n = 0 WHERE id = 1",
        "DELETE FROM t WHERE id = 2");
    assertThat(target.column("SELECT _op FROM t ORDER BY id"))
        .containsExactly("U", "S", "S", "S", "I");

    apply("UPDATE t SET id = id + 100");
    apply("UPDATE t SET id = id - 1 WHERE id = 103", "UPDATE t SET id = id - 1 WHERE id = 104");
    apply("INSERT INTO t VALUES (7, 7)", "TRUNCATE TABLE t", "INSERT INTO t VALUES (8, 8), (9, 9)");
    apply("ALTER TABLE t ADD note varchar(10)", "UPDATE t SET note = 'a' WHERE id = 8");
    apply("ALTER TABLE t ADD tier int DEFAULT 4");

    capture.stop();
    pipeline.sinkConnector().stop();
    source.execute("DELETE FROM t WHERE id = 8", "INSERT INTO t VALUES (10, 10, 'b', NULL)");
    pipeline.start().awaitMirrored("t");
  }

  @Test
  void chunksOfACompositeKeyMissNoRow() {
    source.execute(
        "CREATE TABLE link (b int, a int, PRIMARY KEY (a, b))",
        "INSERT INTO link (a, b) VALUES (1, 1), (1, 2), (1, 3), (2, 1)");
    capture.set("snapshot.chunk.rows", 2);
    pipeline.start().awaitMirrored("link");

    assertThat(pipeline.records("link")).hasSize(4);
    source.execute("DELETE FROM link WHERE a = 1 AND b = 2", "UPDATE link SET b = 5 WHERE a = 2");
    pipeline.awaitMirrored("link");
  }

  @Test
  void snapshotsUnderWritesEndEqual() {
    Rows.create(source, 400);
    capture.set("snapshot.chunk.rows", 25);
    for (int version = 1; version <= 3; version++) {
      try (Writers writers = new Writers(source, 2, Writers.mixed("t", 400))) {
        long ended = snapshotEnds();
        capture.set("snapshot.version", version);
        pipeline.start().await("the snapshot's end", () -> snapshotEnds() > ended);
        writers.awaitMore(20);
      }
      pipeline.awaitMirrored("t");
    }
  }

  @Test
  void snapshotAfterResetOffsetsLeavesNoGhosts() {
    Rows.create(source, 3);
    source.execute("CREATE TABLE emptied (id int PRIMARY KEY)", "INSERT INTO emptied VALUES (1)");
    pipeline.start().awaitMirrored("t", "emptied");
    capture.stop();
    source.execute("DELETE FROM t WHERE id = 2", "DELETE FROM emptied");
    capture.deleteOffsets();

    capture.resume();

    pipeline.awaitMirrored("t", "emptied");
    assertThat(pipeline.records("t")).map(TopicRecord::op).containsOnly("r");
  }

  private void apply(String... statements) {
    source.execute(statements);
    pipeline.awaitMirrored("t");
  }

  private long snapshotEnds() {
    return pipeline.records("t").stream()
        .filter(record -> !record.isTombstone())
        .filter(record -> record.value().at("/source/snapshot").asText().equals("last"))
        .count();
  }
}
