package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.crash.Proxy;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Table;
import io.rowtide.tests.fixture.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The URL stays as it is, and another server answers it. */
class OtherDatabaseIT {
  static List<Source> sources() {
    return Matrix.of(Source.local(), source -> source != Source.MARIADB);
  }

  @ParameterizedTest
  @MethodSource("sources")
  @Tag("long")
  void strangerStopsQueryAndTriggerCaptureAndAReplicaDoesNot(Source kind) {
    Engine first = kind.shared();
    try (Engine second = another(kind);
        Proxy address = new Proxy(first.server().port());
        Pipeline polled = new Route(kind, Target.POSTGRES, Method.COMPARE).pipeline();
        Pipeline triggered = new Route(kind, Target.POSTGRES, Method.TRIGGER).pipeline();
        Database ofPolled = new Database(second, polled.source().name());
        Database ofTriggered = new Database(second, triggered.source().name())) {
      Map<Pipeline, Database> strangers = Map.of(polled, ofPolled, triggered, ofTriggered);
      strangers.forEach(
          (pipeline, stranger) -> {
            Rows.create(pipeline.source(), 3);
            Rows.create(stranger, 1);
            String url = pipeline.source().login().url();
            pipeline
                .sourceConnector()
                .set(
                    "connection.url",
                    url.replace(":" + first.server().port(), ":" + address.port()));
            pipeline.start();
          });
      for (Pipeline pipeline : strangers.keySet()) {
        pipeline.awaitMirrored("t");
        pipeline.await("an offset", () -> !pipeline.sourceConnector().offsets().isEmpty());
        pipeline.sourceConnector().stop();
      }

      address.moveTo(second.server().port());
      strangers.forEach(
          (pipeline, stranger) -> {
            Connector capture = pipeline.sourceConnector();
            capture.set("connection.password", stranger.login().password()).start();
            assertThat(capture.awaitHeldTables()).contains("another database", "snapshot.version");
            assertThat(pipeline.differences(Table.named("t"))).isEmpty();
            assertThat(
                    stranger.column(
                        "SELECT table_name FROM information_schema.tables WHERE table_schema = ?",
                        stranger.schema()))
                .containsExactly("t");
          });

      if (kind != Source.POSTGRES) {
        takeOverGtids(kind, polled.source(), ofPolled);
        ofTriggered.execute("SET GLOBAL read_only = ON");
        assertThat(triggered.sourceConnector().validate().toString()).contains("fire no trigger");
        ofTriggered.execute("SET GLOBAL read_only = OFF");
      }
      for (Pipeline pipeline : List.of(polled, triggered)) {
        pipeline.sourceConnector().set("snapshot.version", kind == Source.POSTGRES ? 2 : 1).start();
        pipeline.await(
            "the second server's rows",
            () -> pipeline.target().number("SELECT count(*) FROM t") == 1);
        pipeline.sourceConnector().stop();
      }
    }
  }

  private static Engine another(Source kind) {
    return switch (kind) {
      case MYSQL -> Servers.privateMysql(Map.of());
      case MARIADB -> Servers.privateMariadb(Map.of());
      default -> Servers.privatePostgres(Map.of());
    };
  }

  /** What replicating leaves in a server, and all that shows it to have been a replica. */
  private static void takeOverGtids(Source kind, Database primary, Database replica) {
    replica.execute(
        kind == Source.MYSQL
            ? "SET GLOBAL gtid_purged = '+%s'"
                .formatted(primary.value("SELECT @@global.gtid_executed"))
            : "SET GLOBAL gtid_slave_pos = '%s'"
                .formatted(primary.value("SELECT @@gtid_binlog_pos")));
  }
}
