package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Engine;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** MariaDB's catalog passes over a table whose lock it cannot have. */
@Tag("long")
class LockedCatalogIT extends BinlogCase {
  @AutoClose private static final Engine SERVER = Flavor.MARIADB.own(Map.of());

  private static final String SEMI_SYNC = "SET GLOBAL rpl_semi_sync_master_";

  /** More than one check of the catalog makes. */
  private static final int QUERIES = 6;

  LockedCatalogIT() {
    super(Flavor.MARIADB, SERVER);
  }

  @Test
  void tableStaysCapturedThroughASlowTruncate() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    source.execute(SEMI_SYNC + "timeout = 600000", SEMI_SYNC + "enabled = ON");
    CompletableFuture<Void> truncate = CompletableFuture.runAsync(() -> inSession("TRUNCATE t"));
    Set<String> heldUp = new HashSet<>();
    try {
      pipeline.await(
          "the catalog's queries to time out",
          () -> {
            heldUp.addAll(
                source.column(
                    "SELECT query_id FROM information_schema.processlist WHERE state = 'Waiting for table metadata lock'"));
            return heldUp.size() >= QUERIES;
          });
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
