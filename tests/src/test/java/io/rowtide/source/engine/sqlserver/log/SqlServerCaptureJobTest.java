package io.rowtide.source.engine.sqlserver.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SqlServerCaptureJobTest {
  private static final long MINUTE = 60_000_000;

  @AutoClose private final StandIn server = new StandIn("shop");
  private final AtomicLong clock = new AtomicLong();
  private SqlServerCaptureJob job;

  @BeforeEach
  void connect() throws SQLException {
    server.createTable("dbo", "t", "id | int KEY");
    server.enableCapture("t", "t");
    server.job().setRunning(false);
    Settings settings =
        new Settings(SourceSettings.ALL, Map.of("connection.url", "jdbc:sqlserver://localhost"));
    Connection connection = server.server(settings).connect();
    job =
        new SqlServerCaptureJob(
            connection, new SqlServerCommitHistory(connection), clock::get, Duration.ofMinutes(15));
  }

  @Test
  void aJobThatFindsNothingIsRunningAndOneThatDoesNotScanStopsTheTask() throws SQLException {
    for (int round = 0; round < 3; round++) {
      clock.addAndGet(14 * MINUTE);
      server.job().scan();
      job.look();
    }
    clock.addAndGet(14 * MINUTE);
    job.look();
    clock.addAndGet(MINUTE);
    assertThatThrownBy(job::look)
        .hasMessageContainingAll("is not running", "SQL Server Agent", "nothing is lost");
  }

  @Test
  void scansThatFailAreNoProgress() throws SQLException {
    server.job().failScan();
    job.look();
    clock.addAndGet(15 * MINUTE);
    server.job().failScan();
    assertThatThrownBy(job::look).hasMessageContaining("sys.dm_cdc_errors");
  }

  @Test
  void theEmptyScanThatMayHaveBeenUnderWayProvesNothing() throws SQLException {
    server.job().scan();
    SqlServerCaptureJob.Moment moment = job.now(SqlServerLsn.ZERO);
    server.job().scan();
    assertThat(moment.isWithin(job.look())).isFalse();
    server.job().scan();
    assertThat(moment.isWithin(job.look())).isTrue();
  }

  @Test
  void onABusyDatabaseOnlyALaterCommitProvesThatTheJobHasPassed() throws SQLException {
    server.commit("INSERT INTO dbo.t VALUES (1)");
    SqlServerCaptureJob.Moment moment = job.now(SqlServerLsn.ZERO);
    server.job().scan();
    server.unlogged(
        "UPDATE cdc.lsn_time_mapping SET tran_end_time = DATEADD(second, -1, tran_end_time)");
    assertThat(moment.isWithin(job.look())).isFalse();
    server.commit("INSERT INTO dbo.t VALUES (2)");
    server.job().scan();
    server.unlogged(
        "UPDATE cdc.lsn_time_mapping SET tran_end_time = DATEADD(second, 1, tran_end_time)");
    assertThat(moment.isWithin(job.look())).isTrue();
  }
}
