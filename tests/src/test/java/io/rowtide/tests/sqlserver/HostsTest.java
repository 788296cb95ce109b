package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.Blocker;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.engine.sqlserver.log.SqlServerLogEngine;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What validation tells the users of each service that runs SQL Server, on the stand-in. */
class HostsTest {
  @AutoClose private final StandIn server = new StandIn("sh'op");

  private Problems validate() throws SQLException {
    Settings settings =
        new Settings(
            SourceSettings.ALL,
            Map.of(
                "connection.url",
                "jdbc:sqlserver://localhost",
                "topic.prefix",
                "p",
                "tables",
                "*.*",
                "name",
                "c"));
    Problems problems = new Problems();
    new SqlServerLogEngine(server.server(settings)).validate(problems);
    return problems;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          3 |                      | USE [sh'op]; EXEC sys.sp_cdc_enable_db;          | sp_configure
          2 | rdsadmin             | EXEC msdb.dbo.rds_cdc_enable_db N'sh''op';       | parameter group
          2 | gcloud_cloudsqladmin | EXEC msdb.dbo.gcloudsql_cdc_enable_db N'sh''op'; | flag
          5 |                      | run: EXEC sys.sp_cdc_enable_db;                  | sp_configure
          """)
  void eachHostIsGivenItsOwnProcedure(int edition, String database, String enable, String limit)
      throws SQLException {
    server.setHost(edition, database);
    server.createTable("dbo", "t", "id | int KEY", "body | varchar(max)");

    assertThat(validate().toString()).contains(enable, "max text repl size is 65536", limit);
    TSql.assertParses(enable.replace("run: ", ""));
  }

  @Test
  void theLimitOnLargeValuesIsNamedOnlyWhereItApplies() throws SQLException {
    server.createTable("dbo", "small", "id | int KEY");
    assertThat(validate().toString()).contains("sp_cdc_enable_table").doesNotContain("repl size");
    server.enableCapture("small", "small");
    server.createTable("dbo", "large", "id | int KEY", "body | varchar(max)");
    server.enableCapture("large", "large");

    Problems problems = validate();
    assertThat(problems.toString()).isEmpty();
    assertThat(problems.advice()).singleElement().asString().contains("dbo.large", "65536");
    server.unlogged("UPDATE sys.configurations SET value_in_use = -1");
    assertThat(validate().advice()).isEmpty();
  }

  @Test
  void azureSqlDatabaseNeedsNoJob() throws SQLException {
    server.createTable("dbo", "t", "id | int KEY");
    server.enableCapture("t", "t");
    server.job().setRunning(false);
    server.unlogged("UPDATE cdc.change_tables SET create_date = DATEADD(minute, -2, create_date)");
    assertThat(validate().toString()).contains("SQL Server Agent");

    server.setHost(5, null);
    assertThat(validate().toString()).isEmpty();
    server.job().failScan();
    assertThat(validate().toString()).contains("sys.dm_cdc_errors").doesNotContain("Agent");
  }

  @Test
  void theCatalogGivesAnEstimateAndTheSessionsThatAreWaitedFor() throws SQLException {
    server.createTable("dbo", "t", "id | int KEY");
    server.unlogged("UPDATE sys.partitions SET rows = 40");
    server.unlogged("INSERT INTO sys.dm_exec_sessions VALUES (61, 'app'), (62, 'report')");
    server.unlogged("INSERT INTO sys.dm_tran_database_transactions VALUES (9, 5, 1)");
    server.unlogged("INSERT INTO sys.dm_tran_session_transactions VALUES (9, 61)");
    server.unlogged(
        "INSERT INTO sys.dm_tran_locks SELECT 'OBJECT', 5, object_id, 'IX', 'GRANT', 61, 9 FROM sys.objects");
    server.unlogged(
        "INSERT INTO sys.dm_tran_locks SELECT 'OBJECT', 5, object_id, 'IS', 'GRANT', 62, 8 FROM sys.objects");
    TableId table = new TableId("dbo", "t");
    SqlServerSourceDialect dialect =
        server.server(
            new Settings(
                SourceSettings.ALL, Map.of("connection.url", "jdbc:sqlserver://localhost")));

    try (Connection connection = dialect.connect()) {
      assertThat(dialect.estimateRows(connection, table)).isEqualTo(40);
      for (Wait wait : List.of(Wait.forTable(table), Wait.forWriters("Polls wait."))) {
        assertThat(dialect.blockers(connection, wait).blockers())
            .containsExactly(
                new Blocker(
                    "9", "session 61 of the user app in the database sh'op", "run KILL 61"));
      }
    }
  }
}
