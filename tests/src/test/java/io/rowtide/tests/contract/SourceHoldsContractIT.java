package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.tests.crash.Proxy;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Table;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A source's trouble shows in Connect's status, stops no task, and ends with no restart. */
class SourceHoldsContractIT {
  static List<Route> routes() {
    return Matrix.of(
        Route.captures().stream().filter(route -> !route.readsChangeTables()).toList(),
        route ->
            route.isCapturesTurn()
                && (!route.method().isQuery() || route.method() == Method.INCREMENTAL));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void oneTableIsHeldWhileAnotherFlowsAndThenCatchesUp(Route route) {
    try (Pipeline pipeline = route.pipeline()) {
      Database source = pipeline.source();
      Connector capture = pipeline.sourceConnector();
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, n int, ssn varchar(20))",
          "CREATE TABLE other (id int PRIMARY KEY, n int)",
          "INSERT INTO t VALUES (1, 1, 'marker'), (2, 2, 'marker')",
          "INSERT INTO other VALUES (1, 1)");
      capture.set("table.%s.t.columns.exclude".formatted(source.schema()), "ssn");
      Table held = Table.named("t").without("ssn");
      pipeline.start().awaitMirrored(held, Table.named("other"));

      source.execute(route.source().renameColumn("t", "ssn", "tax_id"));
      assertThat(capture.awaitHeldTables()).contains(source.schema() + ".t", "ssn");
      assertThat(StoredOffset.faults(pipeline))
          .map(fault -> fault.table().name())
          .containsExactly("t");
      source.execute(
          "DELETE FROM t WHERE id = 1",
          "INSERT INTO t VALUES (3, 3, 'marker')",
          "UPDATE other SET n = 2");
      pipeline.awaitMirrored("other");
      awaitNothingKeptBack(route, pipeline);
      assertThat(StoredOffset.of(pipeline, "t").orElseThrow().cursor())
          .as("a snapshot is owed")
          .isEmpty();

      changeTheConfigOfTheOtherTable(pipeline);

      source.execute(route.source().renameColumn("t", "tax_id", "ssn"));
      pipeline.awaitMirrored(held);
      StoredOffset.awaitCurrent(pipeline, "t");
      pipeline.await("the fault to go", () -> capture.offsets().size() == 1);
      assertThat(pipeline.records("t").toString()).doesNotContain("marker");
    }
  }

  private static void awaitNothingKeptBack(Route route, Pipeline pipeline) {
    Database source = pipeline.source();
    if (route.method() == Method.TRIGGER) {
      String shadow =
          source.value(
              "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_name LIKE '%rowtide%'",
              source.schema());
      pipeline.await(
          "an empty shadow table",
          () -> source.number("SELECT count(*) FROM %s WHERE id > 0".formatted(shadow)) == 0);
    } else if (route.method() == Method.LOG && route.source() == Source.POSTGRES) {
      long written = source.number("SELECT pg_current_wal_lsn() - '0/0' - 8");
      String confirmed =
          "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database()";
      pipeline.await("the slot to move on", () -> source.number(confirmed) >= written);
    }
  }

  /** That restarts the task, which must then hold the same table from its start. */
  private static void changeTheConfigOfTheOtherTable(Pipeline pipeline) {
    Connector capture = pipeline.sourceConnector();
    String other = "table.%s.other.".formatted(pipeline.source().schema());
    pipeline.awaitAsserted(() -> assertThat(capture.validate()).isEmpty());
    assertThat(capture.set(other + "columns.exclude", "typo").validate())
        .containsOnlyKeys(other + "columns.exclude");
    capture.unset(other + "columns.exclude").patch(other + "snapshot.version", "2");
    pipeline.await(
        "the other table's snapshot",
        () ->
            StoredOffset.of(pipeline, "other")
                .filter(state -> state.version().equals("2") && state.cursor() == null)
                .isPresent());
    assertThat(capture.awaitHeldTables()).contains("ssn");
  }

  static List<Route> outages() {
    return Matrix.of(
            Route.captures(),
            route -> route.source() == Source.POSTGRES && route.method() == Method.LOG)
        .stream()
        .filter(route -> route.source() != Source.SQLSERVER)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("outages")
  void outageIsShownOnceItHasLastedAndEndsUnaided(Route route) {
    int port = route.source().shared().server().port();
    try (Proxy address = new Proxy(port);
        Pipeline pipeline = route.pipeline()) {
      Connector capture = pipeline.sourceConnector();
      Rows.create(pipeline.source(), 3);
      capture.set(address.connectionConfig(pipeline.source())).set("retry.timeout.ms", 500);
      pipeline.start().awaitMirrored("t");

      address.hangUp(true);
      assertThat(capture.awaitHeldTables()).contains("Cannot read the source");
      assertThat(StoredOffset.faults(pipeline)).map(Fault::kind).containsExactly(FaultKind.OUTAGE);
      pipeline.source().execute("DELETE FROM t WHERE id = 1");

      address.hangUp(false);
      pipeline.awaitMirrored("t");
      pipeline.await("the fault to go", () -> StoredOffset.faults(pipeline).isEmpty());
    }
  }
}
