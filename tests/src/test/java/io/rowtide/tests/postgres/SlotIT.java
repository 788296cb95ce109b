package io.rowtide.tests.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.StoredOffset;
import io.rowtide.tests.fixture.Writers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The slot holds just the log that Connect has yet to store, and its loss is never passed over. */
class SlotIT extends PostgresCase {
  @BeforeEach
  void mirror() {
    source.execute(TABLE, THREE_ROWS, "CREATE TABLE other (n int)");
    capture.set("tables", "public.t");
    startSettled("t");
  }

  @Test
  void idleSlotMovesPastWritesToOtherTablesAndDatabases() {
    source.execute("INSERT INTO other SELECT generate_series(1, 10000)");
    target.execute("CREATE TABLE elsewhere AS SELECT generate_series(1, 10000)");
    long end = source.number("SELECT pg_current_wal_flush_lsn() - '0/0'");

    pipeline.await("the slot to move", () -> confirmed() >= end);

    assertThat(storedLog()).isGreaterThanOrEqualTo(end);
  }

  @Test
  void slotNeverPassesWhatConnectHasStored() {
    capture.pause();
    source.execute("INSERT INTO t VALUES (4, 4)");
    long end = source.number("SELECT pg_current_wal_flush_lsn() - '0/0'");
    pipeline.await(
        "the task to have read it",
        () ->
            end
                <= source.number(
                    "SELECT write_lsn - '0/0' FROM pg_stat_replication r JOIN pg_replication_slots ON pid = active_pid WHERE slot_name = ?",
                    slot));

    assertThat(confirmed()).isLessThanOrEqualTo(storedLog()).isLessThan(end);

    capture.restart();
    pipeline.awaitMirrored("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "is gone | SELECT pg_drop_replication_slot('%s')",
        "past the stored offset | SELECT pg_drop_replication_slot('%s'); SELECT pg_create_logical_replication_slot('%<s', 'pgoutput')",
        "past the stored offset | SELECT pg_replication_slot_advance('%s', pg_current_wal_lsn())",
        "publication was dropped | DROP PUBLICATION %s"
      })
  void lostLogHoldsEveryTableUntilTheUserAsksForASnapshot(String cause, String harm) {
    stopCapture();
    source.execute("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (4, 4)");
    source.execute(harm.formatted(slot));
    capture.resume();

    assertThat(capture.awaitHeldTables()).contains(cause, "change snapshot.version");
    assertThat(StoredOffset.faults(pipeline)).map(Fault::kind).containsExactly(FaultKind.LOG_LOST);
    capture.patch("snapshot.version", "2");
    pipeline.awaitMirrored("t");
    pipeline.await("the fault to go", () -> capture.offsets().size() == 1);
    assertThat(capture.failure()).isEmpty();
  }

  @Test
  void offsetsFromAnotherDatabaseAreNotTrusted() {
    try (Database another = new Database(source.engine(), pipeline.prefix() + "_another")) {
      another.execute(TABLE, "INSERT INTO t VALUES (9, 9)");
      stopCapture();
      capture.delete();
      capture.set(another.connectionConfig());
      assertThat(problemOn("slot.name")).contains("another database");

      capture.set("slot.name", slot + "_2").start();
      assertThat(capture.awaitHeldTables()).contains("another server or database");
      assertThat(StoredOffset.faults(pipeline))
          .map(Fault::kind)
          .containsExactly(FaultKind.OTHER_DATABASE);
      assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(3);

      capture.set("snapshot.version", "moved").start();
      pipeline.await(
          "the other's rows", () -> target.column("SELECT id FROM t").equals(List.of("9")));
      capture.delete();
    }
  }

  @Test
  void secondConnectorOnTheSameSlotIsRefused() {
    Connector twin =
        new Connector(pipeline.worker().client(), "twin").set(capture.config()).set("name", "twin");

    assertThat(twin.validate().get("slot.name").get(0)).contains(capture.name(), "topic.prefix");
    assertThat(capture.validate()).isEmpty();
  }

  @Test
  void cutConnectionsAreMadeAgain() {
    try (Writers writers = new Writers(source, 1, Writers.mixed("t", 50))) {
      for (String kind : List.of("walsender", "client backend")) {
        pipeline.await(
            "a connection to cut",
            () ->
                !source
                    .column(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ? AND backend_type = ?",
                        "rowtide " + capture.name(),
                        kind)
                    .isEmpty());
        writers.awaitMore(50);
      }
    }
    pipeline.awaitMirrored("t");
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  @Test
  void offsetOfANewerFormatIsRefused() {
    capture.stop();
    ConnectorOffset stored = capture.offsets().get(0);
    Map<String, Object> newer = new HashMap<>(stored.offset());
    newer.put("format", 3);

    assertThatThrownBy(() -> capture.patchOffsets(new ConnectorOffset(stored.partition(), newer)))
        .hasMessageContaining("newer Rowtide");
  }
}
