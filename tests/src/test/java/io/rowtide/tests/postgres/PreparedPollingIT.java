package io.rowtide.tests.postgres;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.StoredOffset;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A poll goes back for a transaction that was prepared for longer than the lookback. */
@Tag("long")
class PreparedPollingIT extends PostgresCase {
  @AutoClose
  private static final Engine SERVER =
      Servers.privatePostgres(Map.of("max_prepared_transactions", "1"));

  PreparedPollingIT() {
    super(SERVER);
  }

  @Test
  void lateCommitArrivesWithNoComparison() {
    source.execute(TABLE, THREE_ROWS);
    capture
        .set("connector.class", "io.rowtide.source.QuerySourceConnector")
        .set("cursor.column", "n")
        .set("poll.interval.ms", 50)
        .set("lookback.ms", 2000)
        .set("compare.interval.ms", 3_600_000);
    pipeline.start().awaitMirrored("t");
    try (Session late = source.open()) {
      late.execute("BEGIN", "INSERT INTO t VALUES (4, 100)", "PREPARE TRANSACTION 'late'");
      source.execute("INSERT INTO t VALUES (5, 200)");
      long pastLookback = (System.currentTimeMillis() + 5000) * 1000;
      pipeline.await(
          "polls to move on",
          () -> StoredOffset.of(pipeline, "t").filter(t -> t.asOf() > pastLookback).isPresent());

      late.execute("COMMIT PREPARED 'late'");
    }

    pipeline.awaitMirrored("t");
  }
}
