package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.tests.fixture.Binlogs;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.StoredOffset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A server goes back to a copy of its disk, and then writes past the stored offset again. */
@Tag("long")
class SourceRestoreIT {
  private static final String BEHIND = "lack changes already read";

  /** What a MySQL or MariaDB server does between its restore and the first look at it. */
  enum Meanwhile {
    NOTHING,
    /** The backup was taken in the stored file, so that is the same one. */
    WRITES,
    PURGES_AND_WRITES
  }

  @Test
  void postgres() throws Exception {
    staysBlockedUntilASnapshot(
        Servers.privatePostgres(Map.of()), "SHOW data_directory", Meanwhile.NOTHING);
  }

  @ParameterizedTest
  @EnumSource
  void mariadb(Meanwhile meanwhile) throws Exception {
    staysBlockedUntilASnapshot(Servers.privateMariadb(Map.of()), "SELECT @@datadir", meanwhile);
  }

  @ParameterizedTest
  @EnumSource
  void mysql(Meanwhile meanwhile) throws Exception {
    staysBlockedUntilASnapshot(Servers.privateMysql(Map.of()), "SELECT @@datadir", meanwhile);
  }

  private static void staysBlockedUntilASnapshot(
      Engine engine, String dataQuery, Meanwhile meanwhile) throws Exception {
    try (engine;
        Pipeline pipeline = new Pipeline(engine, Servers.postgres())) {
      Database source = pipeline.source();
      Connector capture = pipeline.sourceConnector().expectHeldTables();
      source.execute("CREATE TABLE t (id int PRIMARY KEY, v text)");
      write(source, 0, 1);
      pipeline.start().awaitMirrored("t");
      StoredOffset.awaitCurrent(pipeline, "t");
      Path data = Path.of(source.value(dataQuery));
      Path backup = data.resolveSibling("backup");
      capture.stop();
      if (meanwhile == Meanwhile.WRITES) {
        engine.server().suspend();
        copy(data, backup);
        engine.server().wake();
      } else {
        engine.server().stop();
        copy(data, backup);
        engine.server().start();
      }
      capture.resume();
      write(source, 100, 160);
      pipeline.awaitMirrored("t");
      StoredOffset.awaitCurrent(pipeline, "t");

      capture.stop();
      engine.server().stop();
      FileUtils.deleteDirectory(data.toFile());
      Files.move(backup, data);
      engine.server().start();
      if (meanwhile == Meanwhile.PURGES_AND_WRITES) {
        Binlogs.purge(pipeline);
      }
      if (meanwhile != Meanwhile.NOTHING) {
        write(source, 400, 500);
      }
      capture.resume();
      awaitBlocked(pipeline);
      pipeline.await("the latch", () -> capture.offsets().toString().contains("restored="));
      write(source, 200, 400);
      // A new config hides the stored faults until a new task has found its own.
      capture.set("heartbeat.interval.ms", 301).start();

      awaitBlocked(pipeline);
      assertThat(pipeline.target().number("SELECT max(id) FROM t")).isEqualTo(159);
      capture.set("snapshot.version", 2).start();
      pipeline.awaitMirrored("t");
      pipeline.await("only the checkpoint to be left", () -> capture.offsets().size() == 1);
    }
  }

  private static void awaitBlocked(Pipeline pipeline) {
    pipeline.awaitAsserted(
        () ->
            assertThat(StoredOffset.faults(pipeline))
                .filteredOn(fault -> fault.cause().contains(BEHIND))
                .map(Fault::kind)
                .containsExactly(FaultKind.OTHER_DATABASE));
  }

  private static void write(Database source, int from, int to) {
    for (int id = from; id < to; id++) {
      source.update("INSERT INTO t VALUES (?, repeat('v', 1500))", id);
    }
  }

  /** The server needs its files' owner and modes. */
  private static void copy(Path from, Path to) throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("cp", "-a", from.toString(), to.toString()).start().waitFor())
        .isZero();
  }
}
