package io.rowtide.tests.mysql;

import io.rowtide.tests.fixture.Engine;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A commit that waits for a replica is in the log, while no query sees it. */
@Tag("long")
class UnseenCommitIT extends BinlogCase {
  @AutoClose private static final Engine SERVER = Flavor.MARIADB.own(Map.of());

  private static final String SEMI_SYNC = "SET GLOBAL rpl_semi_sync_master_";

  UnseenCommitIT() {
    super(Flavor.MARIADB, SERVER);
  }

  @Test
  void openReadOfATableWithNoKeyGoesOn() {
    source.execute(TABLE, THREE_ROWS, SEMI_SYNC + "wait_point = AFTER_SYNC");
    capture.set("snapshot.max.rows.per.second", 40);
    startSettled("t");
    source.execute("CREATE TABLE k AS SELECT CAST(seq AS SIGNED) n FROM seq_1_to_300");
    pipeline.awaitRecords("k", 10);
    source.execute(SEMI_SYNC + "timeout = 600000", SEMI_SYNC + "enabled = ON");
    CompletableFuture<Void> commit =
        CompletableFuture.runAsync(() -> inSession("UPDATE t SET n = 99"));
    try {
      pipeline.await("the update", () -> target.number("SELECT min(n) FROM t") == 99);
      pipeline.await("the refresh", () -> target.number("SELECT count(*) FROM k") == 300);
    } finally {
      source.execute(SEMI_SYNC + "enabled = OFF");
    }
    commit.join();
  }
}
