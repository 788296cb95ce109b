package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.TopicRecord;
import io.rowtide.tests.fixture.Writers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for the snapshots of every source. A full refresh has none. */
@ParameterizedClass
@MethodSource("routes")
class SnapshotContractIT {
  private static final int WORDS = 260;

  @AutoClose private final Pipeline pipeline;
  private final Route route;
  private final Database source;
  private final Connector capture;

  /** Triggers share the log's snapshots, and the two modes that compare share theirs. */
  static List<Route> routes() {
    return Route.withLakes(
        Matrix.of(
            Route.captures().stream()
                .filter(route -> route.method() != Method.FULL_REFRESH)
                .toList(),
            route ->
                route.method() == Method.LOG
                    ? route.source() != Source.MARIADB
                    : route.method() == Method.COMPARE && route.isSourcesTurn()));
  }

  SnapshotContractIT(Route route) {
    this.route = route;
    pipeline = route.pipeline();
    source = pipeline.source();
    capture = pipeline.sourceConnector();
    if (route.method() == Method.INCREMENTAL) {
      capture.set("cursor.column", "n");
    }
  }

  @Test
  void onlyTheDatabaseOrdersKeysThatIgnoreCase() {
    source.execute(
        route.source().createCaseInsensitiveTable(),
        IntStream.range(0, WORDS)
            .mapToObj(index -> "('" + word(index) + "', 0)")
            .collect(joining(", ", "INSERT INTO words VALUES ", "")));
    capture.set(route.method().chunkRows(), 4);
    try (Writers writers =
        new Writers(
            source,
            1,
            random ->
                "UPDATE words SET n = n + 1 WHERE word = '%s'"
                    .formatted(word(random.nextInt(WORDS))))) {
      pipeline.start().await("the snapshot's end", () -> snapshotEnds("words") > 0);
      writers.awaitMore(20);
    }
    pipeline.awaitMirrored("words");
    assertThat(pipeline.records("words"))
        .filteredOn(record -> record.op().equals("r"))
        .hasSize(WORDS);

    source.execute("UPDATE words SET word = upper(word)");
    pipeline.awaitMirrored("words");
  }

  @Test
  void chunksOfACompositeKeyMissNoRow() {
    source.execute(
        "CREATE TABLE link (b int, a int, PRIMARY KEY (a, b))",
        "INSERT INTO link (a, b) VALUES (1, 1), (1, 2), (1, 3), (2, 1)");
    capture.set(route.method().chunkRows(), 2);
    if (route.method() == Method.INCREMENTAL) {
      capture.set("cursor.column", "b");
    }
    pipeline.start().awaitMirrored("link");

    assertThat(pipeline.records("link")).hasSize(4);
    source.execute("DELETE FROM link WHERE a = 1 AND b = 2", "UPDATE link SET b = 5 WHERE a = 2");
    pipeline.awaitMirrored("link");
  }

  @Test
  void snapshotsUnderWritesEndEqual() {
    Rows.create(source, 400);
    capture.set(route.method().chunkRows(), 25);
    for (int version = 1; version <= 3; version++) {
      try (Writers writers = new Writers(source, 2, Writers.mixed("t", 400))) {
        long ended = snapshotEnds("t");
        capture.set("snapshot.version", version);
        pipeline.start().await("the snapshot's end", () -> snapshotEnds("t") > ended);
        writers.awaitMore(20);
      }
      pipeline.awaitMirrored("t");
    }
  }

  @Test
  void snapshotAfterResetOffsetsLeavesNoGhosts() {
    Rows.create(source, 3);
    source.execute(
        "CREATE TABLE emptied (id int PRIMARY KEY, n int)", "INSERT INTO emptied VALUES (1, 1)");
    pipeline.start().awaitMirrored("t", "emptied");
    capture.stop();
    source.execute("DELETE FROM t WHERE id = 2", "DELETE FROM emptied");
    capture.deleteOffsets();

    capture.resume();

    pipeline.awaitMirrored("t", "emptied");
    pipeline.await("the second snapshot", () -> snapshotEnds("t") == 2);
    // A shadow table outlasts the offsets, and a change table is late, so the delete can come too.
    boolean mayDelete = route.method() == Method.TRIGGER || route.readsChangeTables();
    assertThat(pipeline.records("t"))
        .map(TopicRecord::op)
        .filteredOn(op -> !mayDelete || !op.matches("d?"))
        .containsOnly("r");
  }

  /** Initials alternate in case, as in ant, Bee, cat, so their order is not that of their bytes. */
  private static String word(int index) {
    return (char) ((index % 2 == 0 ? 'a' : 'A') + index % 26) + "x" + index;
  }

  private long snapshotEnds(String table) {
    return pipeline.records(table).stream()
        .filter(record -> !record.isTombstone())
        .filter(record -> record.value().at("/source/snapshot").asText().equals("last"))
        .count();
  }
}
