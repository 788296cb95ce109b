package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.capture.client.LogRetention;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.postgres.PostgresSourceDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replication slot, which makes the server keep its log for us. */
record PostgresSlot(Connection control, String name) {
  private static final Logger log = LoggerFactory.getLogger(PostgresSlot.class);

  /**
   * A row of {@code pg_replication_slots}.
   *
   * @param foreign whether it was made for another database or plugin
   * @param reader the process that reads it, or zero
   */
  record State(boolean foreign, boolean lost, long confirmed, int reader, String readerName) {
    /** Whether a task of ours, and nothing else, moved it past this position. */
    boolean wasReleasedPast(long position) {
      return confirmed > position && confirmed == signed(confirmed + 1);
    }
  }

  private static final String STATE =
      """
      SELECT (s.database, s.plugin) IS DISTINCT FROM (current_database(), 'pgoutput'::name),
             s.wal_status = 'lost' OR to_jsonb(s) ->> 'invalidation_reason' IS NOT NULL,
             s.confirmed_flush_lsn - '0/0', s.active_pid, coalesce(a.application_name, '')
      FROM pg_replication_slots s LEFT JOIN pg_stat_activity a ON a.pid = s.active_pid
      WHERE s.slot_name = ?""";

  private static final String CAP =
      "SELECT pg_size_bytes(current_setting('max_slot_wal_keep_size'))";
  private static final long SUGGESTED_CAP_GB = 50;

  static String foreignMessage(String name) {
    return "The slot %s belongs to another database or decoding plugin. Give this connector another topic.prefix or slot.name; or if nothing needs that slot, run: SELECT pg_drop_replication_slot('%s');"
        .formatted(name, name);
  }

  /**
   * The position to confirm for a stored one. The server's own are all multiples of eight, so one
   * byte short of such a multiple shows that the slot was neither made anew nor moved by others.
   */
  static long signed(long stored) {
    return (stored & ~7L) - 1;
  }

  Optional<State> state() throws SQLException {
    return Sql.first(control, STATE, CatalogRows.as(State.class), name);
  }

  void drop() throws SQLException {
    Sql.one(control, "SELECT true FROM pg_drop_replication_slot(?)", row -> true, name);
  }

  /** Empty if there is no slot, or the server has given its log up. */
  Optional<Long> heldBytes() throws SQLException {
    return Sql.first(
        control,
        "SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots WHERE slot_name = ? AND restart_lsn IS NOT NULL",
        row -> row.getLong(1),
        name);
  }

  /** The cap that it suggests is well over what the slot holds, which a lower one would lose. */
  LogRetention retention() throws SQLException {
    Optional<Long> held = heldBytes();
    long cap = Sql.one(control, CAP, row -> row.getLong(1));
    long suggested = Math.max(SUGGESTED_CAP_GB, 2 * (held.orElse(0L) >> 30));
    String statement =
        "ALTER SYSTEM SET max_slot_wal_keep_size = '%sGB'; SELECT pg_reload_conf();"
            .formatted(suggested);
    return new LogRetention(
        name, held.orElse(null), cap < 0 ? null : cap, cap < 0 ? statement : null);
  }

  /** Gives a reader that has just left a moment to let go. One that stays is an outage. */
  void awaitIdle() throws SQLException, InterruptedException {
    for (int i = 0; i < 100 && state().filter(slot -> slot.reader() != 0).isPresent(); i++) {
      Thread.sleep(20);
    }
  }

  /** Whether it is there, sound, and would start after a position. */
  boolean isPast(long position) throws SQLException {
    return state().filter(s -> !s.foreign() && !s.lost() && s.confirmed() > position).isPresent();
  }

  /** Why the slot cannot deliver everything after a position, if it cannot. */
  Optional<String> whyUnusableFrom(long position) throws SQLException {
    State state = state().orElse(null);
    if (state == null || state.foreign()) {
      return Optional.of(
          "the slot %s is gone, as after a failover, a restore or a change of slot.name. Patroni drops a slot that is not listed in its slots or ignore_slots."
              .formatted(name));
    } else if (state.lost()) {
      return Optional.of(
          "the server gave up the slot %s and its log; see max_slot_wal_keep_size."
              .formatted(name));
    } else if (state.confirmed() > position && !state.wasReleasedPast(position)) {
      // The server would start at the slot's position without a word.
      return Optional.of(
          "the slot %s is past the stored offset, so it was made anew or read by something else."
              .formatted(name));
    }
    return Optional.empty();
  }

  /** The statement that makes the slot, for a person to read. A slot's name holds no quote. */
  String creation() throws SQLException {
    return "SELECT " + creatingCall("'" + name + "'");
  }

  private String creatingCall(String slot) throws SQLException {
    boolean failover = control.getMetaData().getDatabaseMajorVersion() >= 17;
    return "pg_create_logical_replication_slot(%s, 'pgoutput'%s)"
        .formatted(slot, failover ? ", failover => true" : "");
  }

  /**
   * Makes the slot anew, and returns where it begins. An older one could predate the publication,
   * and then cannot be decoded.
   */
  long recreate(Waits waits) throws SQLException {
    Optional<State> old = state();
    if (old.isPresent() && old.get().foreign()) {
      throw new ConnectException(foreignMessage(name));
    } else if (old.isPresent()) {
      drop();
    }
    log.info("Making the slot {}.", name);
    String create = "SELECT lsn - '0/0' FROM " + creatingCall("?");
    control.setNetworkTimeout(Runnable::run, 0);
    Sql.execute(control, "BEGIN; SET LOCAL lock_timeout = 0");
    long start =
        waits.during(
            Wait.forWriters(
                "Making the slot %s waits until every transaction that has written anything, in any database of the server, has ended."
                    .formatted(name)),
            () -> Sql.one(control, create, row -> row.getLong(1), name));
    Sql.execute(control, "COMMIT");
    control.setNetworkTimeout(Runnable::run, (int) PostgresSourceDialect.PATIENCE.toMillis());
    return start;
  }
}
