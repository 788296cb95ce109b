package io.rowtide.source.engine.postgres.trigger;

import io.rowtide.core.Digest;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.engine.ReaderLock;
import io.rowtide.source.method.trigger.TriggerNames;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** An advisory lock. The holder's application name shows whose it is. */
record PostgresReaderLock(Connection control, Settings settings) implements ReaderLock {
  /** A silent task loses its lock this long after its last heartbeat was due. */
  private static final Duration GRACE = Duration.ofSeconds(60);

  private static final String IS_ANOTHERS =
      """
      SELECT a.application_name <> current_setting('application_name')
      FROM pg_locks l JOIN pg_stat_activity a USING (pid)
      WHERE l.locktype = 'advisory' AND l.granted AND a.datname = current_database()
        AND (l.classid::bigint << 32 | l.objid::bigint) = ?""";

  @Override
  public boolean tryAcquire() throws SQLException {
    long idleMs = GRACE.plus(settings.get(SourceSettings.HEARTBEAT)).toMillis();
    Sql.execute(control, "SET idle_session_timeout = " + Math.min(Integer.MAX_VALUE, idleMs));
    return Sql.isTrue(control, "SELECT pg_try_advisory_lock(?)", key());
  }

  @Override
  public String refusal() {
    return "another task is reading this database for topic.prefix %s. If it is another connector's, give this one another topic.prefix; if its worker hangs, end that worker's connection"
        .formatted(settings.get(SourceSettings.TOPIC_PREFIX));
  }

  @Override
  public boolean isHeldByAnotherConnector() throws SQLException {
    return Sql.list(control, IS_ANOTHERS, row -> row.getBoolean(1), key()).contains(true);
  }

  private long key() {
    return Long.parseLong(Digest.hex(15, TriggerNames.of(settings).stem()), 16);
  }
}
