package io.rowtide.tests.postgres;

import io.rowtide.cluster.rest.ConnectorOffset;
import io.rowtide.source.capture.offset.FaultOffset;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.SourceCase;
import java.util.Map;

/** A pipeline from PostgreSQL. */
abstract class PostgresCase extends SourceCase {

  /** The name of both the slot and the publication. */
  final String slot = "rowtide_" + pipeline.prefix();

  PostgresCase() {
    this(Servers.postgres());
  }

  PostgresCase(Engine server) {
    super(server);
  }

  /** Waits for a catalog check that began after this call, and for what it set off to be stored. */
  @Override
  protected void awaitSettled() {
    for (int round = 0; round < 2; round++) {
      long now = source.number("SELECT pg_logical_emit_message(true, 'test', '') - '0/0'");
      pipeline.await(
          "an offset past " + now,
          () -> storedLog() > now && !storedOffset().toString().contains(" reading"));
    }
  }

  Map<String, ?> storedOffset() {
    return capture.offsets().stream()
        .filter(stored -> !FaultOffset.isPartition(stored.partition()))
        .findFirst()
        .<Map<String, ?>>map(ConnectorOffset::offset)
        .orElse(Map.of());
  }

  long storedLog() {
    return storedOffset().get("log") instanceof Number log ? log.longValue() : 0;
  }

  long confirmed() {
    return source.number(
        "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE slot_name = ?", slot);
  }

  /** Stops the source connector, and waits for the server to notice. */
  void stopCapture() {
    capture.stop();
    pipeline.await(
        "an idle slot",
        () ->
            source.number(
                    "SELECT count(*) FROM pg_replication_slots WHERE active AND slot_name = ?",
                    slot)
                == 0);
  }

  /** Makes the connector log in as a new role with these attributes, and returns its name. */
  String loginAs(String attributes) {
    String role = pipeline.prefix() + "_role";
    source.execute("CREATE ROLE %s LOGIN PASSWORD 'role-secret' %s".formatted(role, attributes));
    capture.set("connection.user", role).set("connection.password", "role-secret");
    return role;
  }
}
