package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Statements that wait for a replica which never answers. */
@Tag("long")
class SemiSyncIT extends BinlogCase {
  @AutoClose private static final Engine SERVER = Flavor.MARIADB.own(Map.of());
  private static final String SEMI_SYNC = "SET GLOBAL rpl_semi_sync_master_";

  SemiSyncIT() {
    super(Flavor.MARIADB, SERVER);
  }

  /** The commit is in the log, while no query sees it. */
  @Test
  void openReadOfATableWithNoKeyGoesOn() {
    source.execute(TABLE, THREE_ROWS, SEMI_SYNC + "wait_point = AFTER_SYNC");
    capture.set("snapshot.max.rows.per.second", 40);
    startSettled("t");
    source.execute("CREATE TABLE k AS SELECT CAST(seq AS SIGNED) n FROM seq_1_to_300");
    pipeline.awaitRecords("k", 10);

    whileWaiting(
        "UPDATE t SET n = 99",
        () -> {
          pipeline.await("the update", () -> target.number("SELECT min(n) FROM t") == 99);
          pipeline.await("the refresh", () -> target.number("SELECT count(*) FROM k") == 300);
        });
  }

  /** MariaDB's catalog passes over a table whose lock it cannot have. */
  @Test
  void tableStaysCapturedThroughASlowTruncate() {
    source.execute(TABLE, THREE_ROWS, SEMI_SYNC + "wait_point = DEFAULT");
    startSettled("t");

    whileWaiting(
        "TRUNCATE t",
        () -> pipeline.await("a check of the catalog to meet the lock", this::hasMetTheLock));
    source.execute(THREE_ROWS, "DELETE FROM t WHERE id = 1");

    pipeline.awaitMirrored("t");
    awaitSettled();
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  private boolean hasMetTheLock() throws IOException {
    return Files.readString(pipeline.worker().log())
        .lines()
        .filter(line -> line.contains("capture-" + pipeline.prefix()))
        .anyMatch(line -> line.matches(".*(Trying again|no longer captured).*"));
  }

  private void whileWaiting(String statement, Runnable meanwhile) {
    source.execute(SEMI_SYNC + "timeout = 600000", SEMI_SYNC + "enabled = ON");
    CompletableFuture<Void> waiting = CompletableFuture.runAsync(() -> inSession(statement));
    try {
      meanwhile.run();
    } finally {
      source.execute(SEMI_SYNC + "enabled = OFF");
    }
    waiting.join();
  }
}
