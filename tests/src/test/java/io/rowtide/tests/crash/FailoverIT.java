package io.rowtide.tests.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.StoredColumn;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A source whose server is replaced by a replica. */
class FailoverIT {
  @Test
  void aRenameThatWasUnreadAtAFailoverIsFollowed() {
    try (Engine engine = Servers.privatePostgres(Map.of());
        Pipeline pipeline = new Pipeline(engine, Servers.postgres())) {
      pipeline
          .source()
          .execute("CREATE TABLE t (id int PRIMARY KEY, tier int)", "INSERT INTO t VALUES (1, 7)");
      pipeline.sinkConnector().set("drift.policy", "evolve");
      pipeline.start().awaitMirrored("t");
      pipeline.sourceConnector().stop();

      pipeline.source().execute("ALTER TABLE t RENAME tier TO level");
      Failover.whole(engine.server());
      pipeline.sourceConnector().resume();

      pipeline.awaitMirrored("t");
      assertThat(pipeline.target().engine().columns(pipeline.target(), "t"))
          .extracting(StoredColumn::name)
          .contains("level")
          .doesNotContain("tier");
    }
  }

  @Test
  void aColumnThatAFailoverLostIsNotTakenForTheNextOne() {
    try (Engine engine = Servers.privatePostgres(Map.of());
        Pipeline pipeline = new Pipeline(engine, Servers.postgres())) {
      pipeline.source().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
      pipeline.sinkConnector().set("drift.policy", "evolve");
      pipeline.start().awaitMirrored("t");
      Failover.losing(
          engine.server(),
          () -> {
            pipeline.source().execute("ALTER TABLE t ADD lost int", "UPDATE t SET lost = 7");
            pipeline.awaitMirrored("t");
          });
      mirrorRow(pipeline, 2);

      pipeline.source().execute("ALTER TABLE t ADD later int");
      mirrorRow(pipeline, 3);

      assertThat(pipeline.target().column("SELECT lost FROM t WHERE id = 1")).containsExactly("7");
    }
  }

  static List<Site.Kind> kinds() {
    return Matrix.of(List.of(Site.Kind.MYSQL, Site.Kind.MARIADB), Site.Kind.MARIADB::equals);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("kinds")
  void aReplicaIsFollowedBehindTheSameUrlAndAtNoOther(Site.Kind kind) {
    try (Engine engine =
            kind == Site.Kind.MYSQL
                ? Servers.privateMysql(Map.of())
                : Servers.privateMariadb(Map.of());
        Proxy elsewhere = new Proxy(engine.server().port());
        Pipeline pipeline = new Pipeline(engine, Servers.postgres())) {
      pipeline.source().execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
      pipeline.start().awaitMirrored("t");

      Failover.losing(engine.server(), () -> mirrorRow(pipeline, 2));
      mirrorRow(pipeline, 3);
      assertThat(pipeline.target().column("SELECT id FROM t ORDER BY id"))
          .containsExactly("1", "3");

      Failover.losing(
          engine.server(),
          () -> {
            mirrorRow(pipeline, 4);
            pipeline.sourceConnector().stop();
          });
      pipeline.sourceConnector().set(elsewhere.connectionConfig(pipeline.source())).start();
      assertThat(pipeline.sourceConnector().awaitFailure()).contains("another server");
      assertThat(pipeline.target().number("SELECT count(*) FROM t")).isEqualTo(3);
    }
  }

  private static void mirrorRow(Pipeline pipeline, int id) {
    pipeline.source().execute("INSERT INTO t VALUES (" + id + ")");
    pipeline.awaitMirrored("t");
  }
}
