package io.rowtide.tests.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.SourceCase;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** A task starts from an offset that a stale one stored, after the log past it was released. */
class StaleOffsetIT extends SourceCase {
  StaleOffsetIT() {
    super(Servers.postgres());
  }

  @Test
  void logCaptureGoesOnFromItsSlotAndSnapshotsAgain() {
    recoversOnce(
        () ->
            source.number(
                    "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database()")
                > source.number("SELECT lsn FROM written"));
  }

  @Test
  void triggerCaptureSnapshotsAgain() {
    capture
        .set("connector.class", "io.rowtide.source.TriggerSourceConnector")
        .set("poll.interval.ms", 20);
    recoversOnce(
        () -> {
          String shadow =
              source.value("SELECT tablename FROM pg_tables WHERE tablename ~ '_changes$'");
          return source.number("SELECT count(*) FROM " + shadow + " WHERE taken >= 0") == 0;
        });
  }

  private void recoversOnce(Callable<Boolean> isReleased) {
    source.execute(TABLE, THREE_ROWS);
    capture.set("tables", "public.t");
    startSettled("t");
    ConnectorOffset stale = capture.offsets().get(0);
    source.execute(
        "UPDATE t SET n = 4",
        "CREATE TABLE written AS SELECT pg_current_wal_lsn() - '0/0' lsn",
        "DELETE FROM t WHERE id = 2");
    pipeline.awaitMirrored("t");
    pipeline.await("the changes to be released", isReleased);
    capture.stop();
    source.execute("DELETE FROM t WHERE id = 1");

    capture.patchOffsets(stale);
    capture.resume();

    pipeline.await("a second snapshot", () -> snapshotsOf("t") == 2);
    awaitSettled();
    capture.restart();
    source.execute("INSERT INTO t VALUES (5, 5)");
    pipeline.awaitMirrored("t");
    awaitSettled();
    assertThat(snapshotsOf("t")).isEqualTo(2);
  }

  @Override
  protected void awaitSettled() {
    long seq =
        events("t").stream().mapToLong(e -> e.at("/source/seq").asLong()).max().orElseThrow();
    pipeline.await(
        "an offset past the last event",
        () -> capture.offsets().toString().matches(".* " + seq + " .* whole.*"));
  }
}
