package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.Op;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Query and trigger capture, on the stand-in. */
class PollingTest {
  @TempDir Path folder;
  private final StandIn server = new StandIn("shop");
  private Rig<?> rig;

  @AfterEach
  void close() {
    rig.close();
    server.close();
  }

  @Test
  void aRowversionThatIsCommittedLateIsNotPassed() throws Exception {
    server.createTable("dbo", "t", "id | int KEY", "version | timestamp NOT NULL");
    server.commit("INSERT INTO dbo.t VALUES (1, NEXT_ROWVERSION())");
    rig = Rig.query(server, folder).set("cursor.column", "version").set("lookback.ms", 0);
    assertThat(rig.validate()).isEmpty();
    rig.start().until(() -> rig.mirror("t").size() == 1);

    Runnable late =
        server.holdVersion(version -> "INSERT INTO dbo.t VALUES (2, %s)".formatted(version));
    server.commit("INSERT INTO dbo.t VALUES (3, NEXT_ROWVERSION())");
    AtomicInteger polls = new AtomicInteger();
    server.watch(sql -> polls.addAndGet(sql.contains("MIN_ACTIVE_ROWVERSION") ? 1 : 0));
    rig.until(() -> polls.get() > 3);
    rig.stop();
    late.run();
    rig.start().until(() -> rig.mirror("t").size() == 3);

    assertThat(rig.events())
        .map(change -> Rig.cells(change.row()).toString())
        .containsExactly("[1, 00000000000007d1]", "[2, 00000000000007d2]", "[3, 00000000000007d3]");
  }

  @Test
  void aRowversionPagesThroughInsertsAndUpdatesAcrossARestart() throws Exception {
    server.createTable("dbo", "t", "id | int KEY", "n | int", "version | timestamp NOT NULL");
    server.commit("INSERT INTO dbo.t VALUES (1, 0, NEXT_ROWVERSION())");
    rig = Rig.query(server, folder).set("cursor.column", "version").set("batch.rows", 2);
    rig.start().until(() -> rig.mirror("t").size() == 1);
    for (int id = 2; id <= 7; id++) {
      server.commit("INSERT INTO dbo.t VALUES (%s, 0, NEXT_ROWVERSION())".formatted(id));
    }
    rig.until(() -> rig.mirror("t").size() == 7);

    rig.stop();
    for (int id = 5; id >= 1; id--) {
      server.commit("UPDATE dbo.t SET n = 1, version = NEXT_ROWVERSION() WHERE id = " + id);
    }
    rig.start().until(() -> rig.events(Op.UPDATE).size() == 5);

    assertThat(rig.events())
        .map(change -> change.row().cell(0))
        .containsExactly(1, 2, 3, 4, 5, 6, 7, 5, 4, 3, 2, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "datetime, 2024-01-01 10:00:00.003, 2024-01-01 10:00:00.007",
    "smalldatetime, 2024-01-01 10:00:00, 2024-01-01 10:01:00",
    "datetime2(7), 1600-01-01 00:00:00.0000001, 2024-01-01 10:00:00.0000001",
    "datetimeoffset(7), 2024-01-01 10:00:00+09:00, 2024-01-01 09:00:00.0000001-05:00",
    "date, 2024-01-01, 2024-01-02",
    "bigint, 1, 2"
  })
  void everyKindOfCursorPagesThroughTies(String type, String first, String later) throws Exception {
    server.createTable("dbo", "t", "id | int KEY", "at | " + type);
    server.commit("INSERT INTO dbo.t SELECT x, '%s' FROM SYSTEM_RANGE(1, 5) r(x)".formatted(first));
    rig = Rig.query(server, folder).set("cursor.column", "at").set("batch.rows", 2);
    rig.start().until(() -> rig.mirror("t").size() == 5);
    server.commit("UPDATE dbo.t SET at = '%s'".formatted(later));
    rig.until(() -> rig.events(Op.UPDATE).size() == 5);
    assertThat(rig.events(Op.UPDATE))
        .map(change -> change.row().cell(0))
        .containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void viewsAndQueriesAreComparedUnderTheirFilters() throws Exception {
    server.createTable("dbo", "t", "id | int KEY", "note | varchar(9)");
    server.createView("v", "t");
    server.commit("INSERT INTO dbo.t VALUES (1, 'a'), (2, '?'), (3, 'c')");
    rig =
        Rig.query(server, folder)
            .set("tables", "dbo.v, dbo.q")
            .set("table.dbo.q.query", "SELECT * FROM dbo.t -- all of it")
            .set("where", "note <> '?'")
            .set("key.columns", "id")
            .set("mode", "compare")
            .set("batch.rows", 1)
            .set("compare.interval.ms", 20);
    assertThat(rig.validate()).isEmpty();
    rig.start().until(() -> rig.events().size() == 4);
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    rig.until(() -> rig.events(Op.DELETE).size() == 2);
    assertThat(rig.mirror("v")).isEqualTo(rig.mirror("q")).containsExactly(List.of(3, "c"));
    assertThat(rig.set("where", "missing = 1").validate())
        .contains("SQL that it is given fails", "error 207", "dbo.v.where");
  }

  @Test
  void aViewThatIsLockedIsNotTakenForBroken() throws Exception {
    server.createTable("dbo", "t", "id | int KEY");
    server.createView("v", "t");
    rig =
        Rig.query(server, folder)
            .set("tables", "dbo.v")
            .set("key.columns", "id")
            .set("mode", "compare");
    server.failDescriptions(1222);
    assertThatThrownBy(rig::validate).hasFieldOrPropertyWithValue("errorCode", 1222);
    server.failDescriptions(4413);
    assertThat(rig.validate()).contains("dbo.v");
  }

  @Test
  void aRangeOfATableWithNoKeyIsReadAtOnceAndEndsWhereItsCellsDo() throws Exception {
    server.createTable("dbo", "t", "n | int", "at | datetime");
    server.commit(
        "INSERT INTO dbo.t VALUES (1, '2024-01-01 10:00:00.003'), (2, '2024-01-01 10:00:00.007'), (3, '2024-01-01 10:00:00.010')");
    rig =
        Rig.query(server, folder)
            .set("mode", "full_refresh")
            .set("cursor.column", "at")
            .set("refresh.range", "2024-01-01 10:00:00.004, 2024-01-01 10:00:00.007");
    rig.start()
        .until(
            () -> rig.events().stream().anyMatch(change -> change.link().scope().range() != null));

    assertThat(rig.events())
        .filteredOn(change -> change.link().scope().range() != null)
        .map(change -> change.row().cell(0))
        .containsOnly(2);
  }

  @Test
  void identicalRowsWithNoKeyStayApartAcrossTheFirstLoadsPages() throws Exception {
    server.createTable("dbo", "t", "at | int");
    server.commit("INSERT INTO dbo.t VALUES (1), (1), (1), (1), (1)");
    rig =
        Rig.query(server, folder)
            .set("cursor.column", "at")
            .set("keyless", "append")
            .set("batch.rows", 2);
    rig.start().until(() -> rig.events(Op.SNAPSHOT).size() == 5);

    assertThat(rig.events(Op.SNAPSHOT))
        .map(change -> change.row().key(change.shape()))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyRemedyIsTSql() throws Exception {
    server.createTable("s]'", "nullable?", "k]' | varchar(9)", "at | date");
    server.createTable("s]'", "large--", "k]' | int KEY", "at | date");
    server.createTable("s]'", "masked", "k]' | int KEY", "at | date MASKED");
    server.unlogged("UPDATE sys.partitions SET rows = 1000000");
    server.deny("DATABASE UNMASK", "OBJECT UNMASK");
    rig = Rig.query(server, folder).set("cursor.column", "at").set("key.columns", "k]'");
    String problems = rig.validate();
    server.deny("OBJECT SELECT");
    problems += rig.validate();

    assertThat(
            Pattern.compile("(?m)^  ([^;]*;)")
                .matcher(problems)
                .results()
                .map(found -> found.group(1)))
        .allSatisfy(TSql::assertParses)
        .map(sql -> sql.split(" ", 3)[1])
        .contains("TABLE", "INDEX", "UNMASK", "SELECT");
  }

  @Test
  void aLockedRowHoldsUpOnlyItsOwnTable() throws Exception {
    for (String table : List.of("a", "b")) {
      server.createTable("dbo", table, "id | int KEY");
      server.commit("INSERT INTO dbo.%s VALUES (1), (2), (3)".formatted(table));
    }
    server.lockRowOf("a");
    rig = Rig.query(server, folder).set("mode", "compare");
    rig.start().awaitMirrored("b");
    assertThat(rig.mirror("a")).isEmpty();
    server.lockRowOf(null);
    rig.awaitMirrored("a");
  }

  @Test
  void triggersNeedConsentAndLeaveNothingBehind() throws Exception {
    server.createTable("dbo", "t", "id | int KEY", "n | int");
    server.commit("INSERT INTO dbo.t VALUES (1, 1), (2, 2), (3, 3)");
    rig = Rig.trigger(server);
    assertThat(rig.validate()).contains("OUTPUT with no INTO", "allow.output.errors=true");
    assertThatThrownBy(rig::start).hasMessageContaining("OUTPUT with no INTO");
    assertThat(installed()).isEmpty();

    rig.set("allow.output.errors", true).start().awaitMirrored("t");
    rig.stop();
    server.commit(
        "UPDATE dbo.t SET n = 0 WHERE id = 1",
        "UPDATE dbo.t SET id = 20 WHERE id = 2",
        "INSERT INTO dbo.t SELECT x, x FROM SYSTEM_RANGE(100, 2600) r(x)");
    rig.start().awaitMirrored("t");
    assertThat(rig.events(Op.UPDATE)).hasSize(1);
    assertThat(rig.events(Op.SNAPSHOT)).hasSize(3);
    String shadow =
        "SELECT id FROM dbo.[%s]"
            .formatted(
                server
                    .rows("SELECT name FROM sys.objects WHERE name LIKE '%changes'")
                    .get(0)
                    .get(0));
    rig.until(
        () -> {
          rig.storeOffset();
          return server.rows(shadow).size() == 1;
        });

    rig.set("triggers", "remove").start().until(() -> installed().isEmpty());
  }

  @Test
  void whatFiresNoTriggerArrivesWithTheNextFullRead() throws Exception {
    server.createTable("dbo", "t", "id | int KEY");
    server.commit("INSERT INTO dbo.t VALUES (1), (2)");
    rig = Rig.trigger(server).set("allow.output.errors", true).set("compare.interval.ms", 100);
    rig.start().awaitMirrored("t");
    server.unlogged("TRUNCATE TABLE dbo.t");
    rig.awaitMirrored("t");
  }

  @Test
  void aDisabledTriggerIsPutBackAndItsTableReadAgain() throws Exception {
    server.createTable("dbo", "t", "id | int KEY");
    rig = Rig.trigger(server).set("allow.output.errors", true);
    rig.start().awaitMirrored("t");
    server.unlogged("UPDATE sys.triggers SET is_disabled = 1");
    server.unlogged("INSERT INTO dbo.t VALUES (1)");
    rig.awaitMirrored("t");
  }

  @Test
  void aUserWhoMayNotInstallGetsOneBatchForADba() throws Exception {
    server.createTable("s]'", "t--", "k' | nvarchar(9) KEY MASKED");
    server.deny("DATABASE CONTROL");
    rig = Rig.trigger(server).set("allow.output.errors", true);
    String script = rig.validate().replaceFirst("(?s).*have a DBA run:\n(.*)\n", "$1");
    assertThat(script)
        .contains("CREATE SEQUENCE", "CREATE TRIGGER", "GRANT SELECT, INSERT, UPDATE, DELETE ON");
    String writer = script.replaceFirst("(?s).*CREATE USER \\[(\\w+)] WITHOUT LOGIN.*", "$1");
    assertThat(script)
        .containsSubsequence(
            "GRANT INSERT ON",
            writer,
            "GRANT IMPERSONATE ON USER::[" + writer,
            "GRANT UNMASK TO [" + writer,
            "EXECUTE AS N''" + writer);
    TSql.assertParses(script);
  }

  private List<List<Object>> installed() {
    return server.rows(
        "SELECT name FROM sys.objects WHERE name LIKE '%rowtide%' UNION SELECT name FROM sys.database_principals");
  }
}
