package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Session;
import org.junit.jupiter.api.Test;

/** A long VACUUM or index build keeps a table from being added to the publication. */
class BusyTableIT extends PostgresCase {
  @Test
  void tableThatCannotBePublishedYetShowsAsWaitingAndIsThenWhole() {
    source.execute(
        TABLE, THREE_ROWS, "CREATE TABLE busy (LIKE t INCLUDING ALL)", "INSERT INTO busy TABLE t");
    capture.set("tables", "public.t");
    pipeline.start().awaitMirrored("t");

    try (Session maintenance = source.open()) {
      maintenance.execute("BEGIN", "LOCK TABLE busy IN SHARE UPDATE EXCLUSIVE MODE");
      capture.set("tables", "public.*").start();
      pipeline.await("the table in the offset", () -> storedOffset().toString().contains("busy"));
      source.execute("DELETE FROM busy WHERE id = 1");
      assertThat(pipeline.records("busy")).isEmpty();
      maintenance.execute("COMMIT");
    }

    pipeline.awaitMirrored("busy");
    assertThat(snapshotsOf("busy")).isEqualTo(1);
  }
}
