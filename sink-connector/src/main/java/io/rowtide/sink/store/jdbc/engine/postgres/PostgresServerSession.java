package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.ServerSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A backend. Its start tells it from a later one with the same process id, as after a failover. */
record PostgresServerSession(String id) implements ServerSession {
  private static final String ID = "pid || ' ' || extract(epoch FROM backend_start)";
  private static final String OWN = " FROM pg_catalog.pg_stat_activity WHERE " + ID + " = ?";

  static ServerSession of(Connection connection) throws SQLException {
    return new PostgresServerSession(
        Sql.text(
            connection,
            "SELECT " + ID + " FROM pg_catalog.pg_stat_activity WHERE pid = pg_backend_pid()"));
  }

  /** A COPY is active even while it waits for rows, so the wait event tells, and not the state. */
  @Override
  public Activity activity(Connection other, Duration time) throws SQLException {
    return Sql.first(
            other,
            "SELECT wait_event_type = 'Client' AND coalesce(state_change, backend_start) < now() - ? * interval '1 ms'"
                + OWN,
            row -> row.getBoolean(1) ? Activity.WAITS_FOR_CLIENT : Activity.WORKING,
            time.toMillis(),
            id)
        .orElse(Activity.GONE);
  }

  /** No timeout of the server's ends a COPY whose client has vanished. */
  @Override
  public void end(Connection other) throws SQLException {
    Sql.exists(other, "SELECT pg_terminate_backend(pid)" + OWN, id);
  }
}
