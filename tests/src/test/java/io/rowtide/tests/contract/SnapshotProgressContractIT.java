package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.status.MirrorSnapshot;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.source.capture.offset.SnapshotProgress;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.StoredOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A limited snapshot shows its progress by every method, and holds no change back. */
class SnapshotProgressContractIT {
  private static final int ROWS = 3000;
  private static final int LIMIT = 50;

  static List<Route> routes() {
    return Matrix.of(
        Route.captures(),
        route ->
            route.isSourcesTurn()
                && (route.method() == Method.LOG || route.method() == Method.INCREMENTAL));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void progressOutlastsARestartAndEndsInTheCount(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Rows.create(pipeline.source(), ROWS);
      pipeline.source().execute(analyze(route.source()));
      Connector capture = pipeline.sourceConnector().set("snapshot.max.rows.per.second", LIMIT);
      long began = System.nanoTime();
      pipeline.start();

      AtomicReference<MirrorSnapshot> seen = new AtomicReference<>();
      pipeline.await(
          "a time left",
          () -> {
            shown(pipeline)
                .filter(s -> s.secondsLeft() != null && s.rows() > 2 * LIMIT)
                .ifPresent(seen::set);
            return seen.get() != null;
          });

      MirrorSnapshot early = seen.get();
      assertThat(early.rows())
          .isLessThan(LIMIT * (1 + (System.nanoTime() - began) / 1_000_000_000 + 1));
      assertThat(early.total()).isBetween(ROWS * 3L / 4, ROWS * 5L / 4);
      assertThat(early.totalIsEstimate()).isTrue();
      assertThat(early.words()).contains(" of about ", "rows/s", "left");
      if (route.method() == Method.LOG || route.method() == Method.TRIGGER) {
        pipeline.source().execute("INSERT INTO t VALUES (0, 0)");
        pipeline.await("a change", () -> pipeline.target().number("SELECT min(id) FROM t") == 0);
        assertThat(pipeline.target().number("SELECT count(*) FROM t")).isLessThan(ROWS);
        pipeline.source().execute("DELETE FROM t WHERE id = 0");
      }

      capture.stop();
      SnapshotProgress stopped = stored(pipeline);
      assertThat(stopped.underWay()).isTrue();
      assertThat(stopped.rows()).isBetween((long) LIMIT, ROWS - 1L);
      capture.set("snapshot.max.rows.per.second", 0).start();
      capture.resume();
      pipeline.awaitMirrored("t");
      pipeline.await(
          "the count",
          () -> stored(pipeline).equals(new SnapshotProgress(false, ROWS, RowProgress.NONE)));
      pipeline.await("no progress to show", () -> shown(pipeline).isEmpty());
    }
  }

  private static String analyze(Source source) {
    return switch (source) {
      case POSTGRES -> "ANALYZE t";
      case MYSQL, MARIADB -> "ANALYZE TABLE t";
      case SQLSERVER -> "UPDATE STATISTICS t";
    };
  }

  private static SnapshotProgress stored(Pipeline pipeline) {
    return StoredOffset.of(pipeline, "t").orElseThrow().progress();
  }

  private static Optional<MirrorSnapshot> shown(Pipeline pipeline) {
    ConnectCluster cluster = new ConnectCluster(pipeline.worker().client());
    Set<String> names = Set.of(pipeline.sourceConnector().name(), pipeline.sinkConnector().name());
    return cluster.mirrors(cluster.connectors(names::contains), config -> config).stream()
        .findAny()
        .flatMap(MirrorSnapshot::of);
  }
}
