package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;

/** The mirror converges through {@code kill -9}, under writes, with no new snapshot. */
class CrashContractIT {
  /** Each source once. They share a worker, since starting one is most of the cost. */
  private static final List<Route> ROUTES =
      List.of(
          new Route(Source.POSTGRES, Target.POSTGRES),
          new Route(Source.MYSQL, Target.DUCKDB),
          new Route(Source.MARIADB, Target.MYSQL));

  @ParameterizedTest(name = "exactly once: {0}")
  @ValueSource(booleans = {false, true})
  void killedWorkerResumesItsSnapshotsAndItsStreams(boolean exactlyOnce) {
    List<BusyPipeline> all = new ArrayList<>();
    List<TestAbortedException> notRun = new ArrayList<>();
    try (ConnectWorker worker =
        Servers.privateWorker(
            options ->
                options.set("exactly.once.source.support", exactlyOnce ? "enabled" : "disabled"))) {
      for (Route route : ROUTES) {
        try {
          Pipeline pipeline =
              new Pipeline(worker, route.source().shared(), route.target().shared());
          pipeline
              .sourceConnector()
              .set("exactly.once.support", exactlyOnce ? "required" : "requested");
          all.add(new BusyPipeline(pipeline));
        } catch (TestAbortedException noServer) {
          notRun.add(noServer);
        }
      }
      killTwice(worker, all);
    } finally {
      all.forEach(BusyPipeline::close);
    }
    if (!notRun.isEmpty()) {
      throw notRun.get(0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void snapshotAndStreamGoOnAfterAKilledSourceServer(Source source) {
    try (Engine engine = source.own();
        BusyPipeline busy = new BusyPipeline(new Pipeline(engine, Servers.postgres()))) {
      busy.startSinkAndWriter();
      busy.startCapture();
      busy.awaitStoredCursor();
      engine.server().kill();
      busy.requireUnfinishedSnapshot();
      engine.server().start();
      busy.finishSnapshot();

      busy.awaitWrites();
      engine.server().kill();
      engine.server().start();
      busy.awaitWrites();

      busy.stopWriter();
      busy.awaitMirrored();
      assertThat(busy.generations()).hasSize(1);
    }
  }

  private static void killTwice(ConnectWorker worker, List<BusyPipeline> all) {
    all.forEach(BusyPipeline::startSinkAndWriter);
    all.forEach(BusyPipeline::startCapture);
    all.forEach(BusyPipeline::awaitStoredCursor);
    worker.kill();
    all.forEach(BusyPipeline::requireUnfinishedSnapshot);
    all.forEach(BusyPipeline::awaitWrites);
    worker.start();
    all.forEach(BusyPipeline::finishSnapshot);

    all.forEach(BusyPipeline::awaitWrites);
    worker.kill();
    all.forEach(BusyPipeline::awaitWrites);
    all.forEach(BusyPipeline::stopWriter);
    worker.start();

    for (BusyPipeline busy : all) {
      busy.awaitMirrored();
      assertThat(busy.generations()).as("generations of " + busy).hasSize(1);
    }
  }
}
