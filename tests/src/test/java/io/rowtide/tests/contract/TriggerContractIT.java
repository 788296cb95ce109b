package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for the triggers of every source. */
@ParameterizedClass
@MethodSource("io.rowtide.tests.contract.Source#local")
class TriggerContractIT extends PollingCase {
  TriggerContractIT(Source kind) {
    super(kind, Method.TRIGGER);
    source.execute(TABLE, THREE_ROWS);
  }

  @Test
  void lateCommitsAndRollbacksLoseNothingAndOnlyWhatIsStoredIsPurged() {
    startSettled("t");
    try (Session late = source.open();
        Session undone = source.open()) {
      late.execute("BEGIN", "INSERT INTO t VALUES (4, 4)");
      undone.execute("BEGIN", "INSERT INTO t VALUES (5, 5)");
      source.execute(
          IntStream.rangeClosed(6, 3000)
              .mapToObj("(%s, 0)"::formatted)
              .collect(joining(", ", "INSERT INTO t VALUES ", "")));
      pipeline.awaitMirrored("t");
      pipeline.await("a purge past the open ids", () -> noted() == 0);
      undone.execute("ROLLBACK");
      late.execute("COMMIT");
    }
    pipeline.awaitMirrored("t");

    // A paused connector takes changes, and Connect stores none of them.
    capture.pause();
    source.execute(
        "UPDATE t SET n = 7 WHERE id = 1",
        "UPDATE t SET n = 8 WHERE id = 1",
        "DELETE FROM t WHERE id = 2");
    pipeline.await(
        "the changes to be taken",
        () ->
            source.number("SELECT count(*) FROM %s WHERE id > 0 AND taken = 0".formatted(shadow()))
                == 0);
    capture.stop();
    assertThat(noted()).isGreaterThanOrEqualTo(3);
    capture.resume();
    pipeline.awaitMirrored("t");
    pipeline.await("the last purge", () -> noted() == 0);
    assertThat(snapshotsOf("t")).isEqualTo(1);
  }

  @Test
  void writesSucceedWhateverBecomesOfColumnsTriggersAndShadow() {
    startSettled("t");
    try (Session application = source.open()) {
      application.execute("UPDATE t SET n = 0");
      whileStopped(
          application,
          "ALTER TABLE t ADD extra int",
          "INSERT INTO t VALUES (4, 4, 4)",
          "ALTER TABLE t DROP extra",
          "UPDATE t SET n = 1");
      whileStopped(
          application,
          "ALTER TABLE t RENAME COLUMN id TO other",
          "INSERT INTO t VALUES (5, 5)",
          "DELETE FROM t WHERE other = 1",
          "ALTER TABLE t RENAME COLUMN other TO id");
      String shadow = shadow();
      whileStopped(
          application,
          "DROP TABLE " + shadow,
          "INSERT INTO t VALUES (6, 6)",
          "DELETE FROM t WHERE id = 2");

      // These happen under the running connector.
      application.execute("BEGIN", "DELETE FROM t WHERE id = 3", "DELETE FROM " + shadow, "COMMIT");
      pipeline.awaitMirrored("t");
      String trigger =
          source.value(
              "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = ? AND event_manipulation = 'DELETE'",
              source.schema());
      application.execute(
          "DROP TRIGGER " + trigger + (postgres ? " ON t" : ""), "DELETE FROM t WHERE id = 4");
      pipeline.awaitMirrored("t");

      capture.stop();
      application.execute(
          postgres ? "ALTER TABLE t ALTER id TYPE bigint" : "ALTER TABLE t MODIFY id bigint",
          "INSERT INTO t VALUES (5000000000, 1)",
          "UPDATE t SET n = 2");
      target.execute("ALTER TABLE t ALTER id TYPE bigint");
      capture.resume();
      pipeline.awaitMirrored("t");
      application.execute("UPDATE t SET id = id + 1 WHERE id > 6");
      pipeline.awaitMirrored("t");
    }
  }

  @Test
  void dbaInstallsAndRemovesForAUserWhoMayOnlyRead() throws SQLException {
    Map<String, String> admin = source.connectionConfig();
    String user = readAsNewUser();
    runScriptOf(problemOn("triggers"));
    capture.set("triggers", "manual");
    startSettled("t");
    capture.stop();
    source.execute(
        "GRANT INSERT ON t TO " + user, "REVOKE ALL ON %s FROM %s".formatted(shadow(), user));
    Engine.Login login = new Engine.Login(source.login().url(), user, "reader-secret");
    try (Session application = new Session(source.engine().connect(login))) {
      application.execute("INSERT INTO t VALUES (4, 4)");
    }
    runScriptOf(problemOn("triggers"));
    capture.resume();
    pipeline.awaitMirrored("t");
    assertThat(ops("t")).containsExactly("r", "r", "r", "c");

    capture.stop();
    capture.set("triggers", "remove");
    runScriptOf(problemOn("triggers"));
    assertThat(leftovers()).isEmpty();

    capture.set(admin).set("triggers", "auto").start();
    source.execute("DELETE FROM t WHERE id = 1");
    pipeline.awaitMirrored("t");
    assertThat(leftovers()).isNotEmpty();
    capture.set("triggers", "remove").start();
    pipeline.awaitAsserted(() -> assertThat(leftovers()).isEmpty());
    source.execute("INSERT INTO t VALUES (9, 9)");
  }

  @Test
  void installFailsNoOpenTransactionAndFollowsTheChosenTables() {
    source.execute("CREATE TABLE u (id int PRIMARY KEY)");
    try (Session holder = source.open()) {
      holder.execute("BEGIN", "SELECT * FROM t");
      pipeline.start().awaitMirrored("u");
      awaitHeartbeats(1);
      holder.execute("INSERT INTO t VALUES (4, 4)");
      source.execute("INSERT INTO t VALUES (5, 5)");
      holder.execute("COMMIT");
    }
    pipeline.awaitMirrored("t");
    capture.set("tables.exclude", source.schema() + ".u").start();
    pipeline.awaitAsserted(
        () ->
            assertThat(
                    source.column(
                        "SELECT DISTINCT event_object_table FROM information_schema.triggers WHERE event_object_schema = ?",
                        source.schema()))
                .containsExactly("t"));
  }

  private void whileStopped(Session application, String... statements) {
    capture.stop();
    application.execute(statements);
    capture.resume();
    pipeline.awaitMirrored("t");
  }

  private String shadow() {
    return source.value(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_name LIKE '%changes'",
        source.schema());
  }

  private long noted() {
    return source.number("SELECT count(*) FROM %s WHERE id > 0".formatted(shadow()));
  }

  private List<String> leftovers() {
    String sql =
        postgres
            ? "SELECT relname FROM pg_class UNION ALL SELECT proname FROM pg_proc UNION ALL SELECT tgname FROM pg_trigger UNION ALL SELECT typname FROM pg_type"
            : "SELECT table_name FROM information_schema.tables WHERE table_schema = database() UNION ALL SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = database()";
    return source.column(sql).stream().filter(name -> name.contains("rowtide")).toList();
  }

  /** Runs a message's script as the engine's client would. */
  private void runScriptOf(String message) {
    String script = message.substring(message.indexOf('\n') + 1, message.lastIndexOf('\n'));
    source.execute(
        postgres ? new String[] {script} : script.replaceAll("DELIMITER .*\n?", "").split("//\n"));
  }
}
