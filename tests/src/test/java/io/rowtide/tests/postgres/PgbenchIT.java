package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Pgbench;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A workload that we did not write: a million accounts, and pgbench running all through. */
@Tag("long")
class PgbenchIT extends PostgresCase {
  @Test
  void everyTableEndsEqualAndTheKeylessOneStaysWritable() throws Exception {
    assertThat(Pgbench.start(source, "-i", "-s", "10", "-q").waitFor()).isZero();
    Process load = Pgbench.start(source, "-c", "2", "-T", "600", "-R", "300");
    try {
      pipeline.patience(Duration.ofMinutes(3));
      pipeline.await("pgbench to write", () -> history() > 0);
      capture
          .set("producer.override.batch.size", 524288)
          .set("producer.override.linger.ms", 5)
          .set("producer.override.compression.type", "lz4");
      pipeline.sinkConnector().set("consumer.override.max.poll.records", 10000);
      long before = history();
      pipeline.start();
      pipeline.await(
          "the snapshots", () -> storedOffset().toString().split(" whole", -1).length == 5);

      assertThat(load.isAlive()).isTrue();
      assertThat(history()).isGreaterThan(before);
      assertThat(source.update("DELETE FROM pgbench_history")).isPositive();
    } finally {
      load.destroy();
      load.waitFor();
    }
    // Comparing a million rows again and again would take the CPU from the pipeline.
    source.execute("UPDATE pgbench_accounts SET filler = 'last' WHERE aid = 1");
    pipeline.await(
        "the last change",
        () ->
            target.value("SELECT 1 FROM pgbench_accounts WHERE aid = 1 AND filler = 'last'")
                != null);
    pipeline.awaitMirrored(
        "pgbench_history", "pgbench_branches", "pgbench_tellers", "pgbench_accounts");
    assertThat(target.number("SELECT count(*) FROM pgbench_accounts")).isEqualTo(1_000_000);
  }

  private long history() {
    return source.number("SELECT count(*) FROM pgbench_history");
  }
}
