package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.postgres.PostgresReplicationNames;
import io.rowtide.source.engine.postgres.PostgresSourceDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** What the server and the role need for logical decoding. */
record PostgresServerChecks(
    PostgresSourceDialect dialect, SourceSessions sessions, PostgresReplicationNames names) {

  private record Facts(
      String role,
      String walLevel,
      boolean standby,
      boolean mayReplicate,
      boolean mayMark,
      int slots,
      int usedSlots,
      String client) {}

  private static final String STANDBYS = "SHOW synchronous_standby_names";
  private static final String FACTS =
      """
      SELECT current_user, current_setting('wal_level'), pg_is_in_recovery(),
             (SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user),
             (SELECT bool_and(has_function_privilege(oid, 'EXECUTE')) FROM pg_proc
              WHERE proname = 'pg_logical_emit_message' AND proargtypes[2] = 'text'::regtype),
             current_setting('max_replication_slots')::int, (SELECT count(*) FROM pg_replication_slots),
             current_setting('application_name')""";

  /**
   * Patroni's strict mode sets {@code *} for as long as it has no standby, so to a running task
   * that is an outage. The stream must end meanwhile, or its reports would pass for a standby's.
   */
  static void requireNamedStandbys(Connection control) throws SQLException {
    if (Sql.text(control, STANDBYS).contains("*")) {
      throw PostgresWalStream.broken(
          "synchronous_standby_names has *, so the server would take this connector for its standby. Capture goes on once it names the standbys, as Patroni makes it do after a failover");
    }
  }

  void checkServer(Problems problems) throws SQLException {
    String standbys = Sql.text(sessions.connection(), STANDBYS);
    if (standbys.contains("*")) {
      problems.add(
          Login.URL,
          "synchronous_standby_names has *, so the server could take this connector for its standby and make every commit wait for Kafka. Under Patroni, wait until it has a synchronous standby again. Otherwise, with the real standbys' names, run: ALTER SYSTEM SET synchronous_standby_names = '%s'; SELECT pg_reload_conf();"
              .formatted(standbys.replace("*", "<names>")));
    }
  }

  void checkReplication(Problems problems) throws SQLException {
    Facts facts = Sql.one(sessions.connection(), FACTS, CatalogRows.as(Facts.class));
    if (!facts.walLevel().equals("logical")) {
      problems.add(
          Login.URL,
          "wal_level is '%s'. Run: ALTER SYSTEM SET wal_level = logical; then restart PostgreSQL. On RDS and Aurora set rds.logical_replication to 1, and on Cloud SQL turn cloudsql.logical_decoding on."
              .formatted(facts.walLevel()));
    }
    if (facts.standby()) {
      problems.add(Login.URL, "The server is a standby. Point connection.url at its primary.");
    }
    checkRole(facts, problems);
    checkSlot(facts, problems);
    if (!facts.standby()) {
      new PostgresSlot(sessions.connection(), names.slot())
          .retention()
          .sentences()
          .forEach(advice -> problems.advise(PostgresReplicationNames.SLOT, advice));
    }
  }

  private void checkRole(Facts facts, Problems problems) {
    String role = sessions.database().quote(facts.role());
    if (!facts.mayMark()) {
      problems.add(
          Login.USER,
          "%s may not mark a place in the log, which snapshots need. Run: GRANT EXECUTE ON FUNCTION pg_logical_emit_message(boolean, text, text) TO %s; from version 17, add a fourth argument, boolean."
              .formatted(facts.role(), role));
    }
    // Managed services grant replication in their own ways, so only trying it tells.
    try {
      sessions.end(dialect.connectForReplication(sessions));
    } catch (SQLException failure) {
      problems.add(
          Login.USER,
          "Cannot open a replication connection: %s %s"
              .formatted(
                  sessions.database().describe(failure),
                  facts.mayReplicate()
                      ? "Check max_wal_senders, and that no connection pooler stands in between."
                      : "Run: ALTER ROLE %s REPLICATION; or on RDS and Aurora: GRANT rds_replication TO %s;"
                          .formatted(role, role)));
    }
  }

  private void checkSlot(Facts facts, Problems problems) throws SQLException {
    Optional<PostgresSlot.State> slot =
        new PostgresSlot(sessions.connection(), names.slot()).state();
    if (slot.isEmpty()) {
      if (facts.usedSlots() >= facts.slots()) {
        problems.add(
            Login.URL,
            "All replication slots are taken. Drop one that is unused, or run: ALTER SYSTEM SET max_replication_slots = %s; then restart PostgreSQL."
                .formatted(facts.slots() + 10));
      }
    } else if (slot.get().foreign()) {
      problems.add(PostgresReplicationNames.SLOT, PostgresSlot.foreignMessage(names.slot()));
    } else if (slot.get().reader() != 0 && !slot.get().readerName().equals(facts.client())) {
      problems.add(
          PostgresReplicationNames.SLOT,
          "The slot %s is being read by '%s'. Give this connector another topic.prefix or slot.name."
              .formatted(names.slot(), slot.get().readerName()));
    }
  }
}
