package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Engine;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** MariaDB's catalog passes over a table whose lock it cannot have. */
@Tag("long")
class LockedCatalogIT extends BinlogCase {
  @AutoClose private static final Engine SERVER = Flavor.MARIADB.own(Map.of());

  private static final String SEMI_SYNC = "SET GLOBAL rpl_semi_sync_master_";

  LockedCatalogIT() {
    super(Flavor.MARIADB, SERVER);
  }

  @Test
  void tableStaysCapturedThroughASlowTruncate() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    source.execute(SEMI_SYNC + "timeout = 600000", SEMI_SYNC + "enabled = ON");
    CompletableFuture<Void> truncate = CompletableFuture.runAsync(() -> inSession("TRUNCATE t"));
    try {
      pipeline.await(
          "a check of the catalog to meet the lock",
          () ->
              Files.readString(pipeline.worker().log())
                  .lines()
                  .anyMatch(
                      line ->
                          line.contains("capture-" + pipeline.prefix())
                              && line.matches(".*(Trying again|no longer captured).*")));
    } finally {
      source.execute(SEMI_SYNC + "enabled = OFF");
    }
    truncate.join();
    source.execute(THREE_ROWS, "DELETE FROM t WHERE id = 1");

    pipeline.awaitMirrored("t");
    awaitSettled();
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }
}
