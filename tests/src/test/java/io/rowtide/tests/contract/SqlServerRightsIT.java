package io.rowtide.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.util.List;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each method on SQL Server, for a user who has SELECT and what validation asks for. */
class SqlServerRightsIT {
  @AutoClose
  private final Pipeline pipeline = new Pipeline(Servers.sqlServer(), Servers.postgres());

  private final Database source = pipeline.source();
  private final Connector capture = pipeline.sourceConnector();
  private final String login = "rowtide_" + UUID.randomUUID().toString().substring(0, 8);

  SqlServerRightsIT() {
    source.execute(
        "CREATE TABLE t (id smallint IDENTITY PRIMARY KEY, n int, version rowversion)",
        "INSERT INTO t (n) VALUES (1), (2), (3)");
  }

  @AfterEach
  void dropLogin() {
    capture.delete();
    source.execute(
        "DECLARE @kill nvarchar(max) = N''; SELECT @kill += CONCAT('BEGIN TRY KILL ', session_id, ' END TRY BEGIN CATCH END CATCH; ') FROM sys.dm_exec_sessions WHERE login_name = '%s'; EXEC (@kill)"
            .formatted(login),
        "IF SUSER_ID('%1$s') IS NOT NULL DROP LOGIN %1$s".formatted(login));
  }

  @Test
  void logCaptureNeedsOnlyTheGrantsThatValidationGives() {
    source.engine().prepare(source, capture);
    connectAsReader();
    source.execute(
        Pattern.compile("GRANT [^;]*;")
            .matcher(capture.validate().get("connection.user").toString())
            .results()
            .map(MatchResult::group)
            .toArray(String[]::new));
    followChanges();
  }

  @Test
  void aRowversionIsACursor() {
    Method.INCREMENTAL.configure(pipeline);
    capture.set("cursor.column", "version").unset("compare.interval.ms");
    connectAsReader();
    followChanges();
  }

  @Test
  void writesSucceedWhateverBecomesOfTheLoginTheKeyAndTheShadow() {
    Method.TRIGGER.configure(pipeline);
    capture.set("allow.output.errors", true);
    connectAsReader();
    String message = capture.validate().get("triggers").get(0);
    source.execute(message.substring(message.indexOf('\n') + 1, message.lastIndexOf('\n')));
    followChanges();
    dropLogin();
    String shadow = source.value("SELECT name FROM sys.tables WHERE name LIKE '%changes'");
    String insert = "EXECUTE AS USER = 'application'; INSERT INTO t (n) VALUES (0); REVERT";

    source.execute(
        "CREATE USER application WITHOUT LOGIN",
        "GRANT INSERT ON t TO application",
        "DELETE FROM " + shadow,
        insert,
        Source.SQLSERVER.renameColumn("t", "id", "other"),
        insert);
    assertThat(source.column("SELECT op FROM %s ORDER BY id".formatted(shadow)))
        .isEqualTo(List.of("I", "T"));
    source.execute("DROP TABLE " + shadow, insert);
    assertThat(source.number("SELECT COUNT(*) FROM t WHERE n = 0")).isEqualTo(3);
  }

  private void connectAsReader() {
    String password = "Aa1-" + UUID.randomUUID();
    source.execute(
        "CREATE LOGIN %s WITH PASSWORD = '%s'".formatted(login, password),
        "CREATE USER " + login,
        "GRANT SELECT ON t TO " + login);
    capture.set("connection.user", login).set("connection.password", password);
  }

  private void followChanges() {
    pipeline.start().awaitMirrored("t");
    source.execute("INSERT INTO t (n) VALUES (4)", "UPDATE t SET n = 5 WHERE id = 1");
    pipeline.awaitMirrored("t");
  }
}
