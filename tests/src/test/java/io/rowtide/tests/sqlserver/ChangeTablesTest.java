package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.source.method.log.LogSource;
import io.rowtide.source.settings.SourceSettings;
import io.rowtide.tests.sqlserver.standin.StandIn;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Log capture, on a stand-in whose change tables are as documented. */
class ChangeTablesTest {
  private static final Pattern STATEMENT = Pattern.compile("(USE|EXEC sys|GRANT)[ .][^;]*;");

  private final StandIn server = new StandIn("shop");
  private final Rig<LogSource> rig = Rig.log(server);

  @AfterEach
  void close() {
    rig.close();
    server.close();
  }

  private void createTable(String name, int rows) {
    server.createTable("dbo", name, "id | int KEY", "n | int", "note | nvarchar(4000)");
    server.commit(
        "INSERT INTO dbo.%s SELECT x, x, NULL FROM SYSTEM_RANGE(1, %s) r(x)".formatted(name, rows));
    server.enableCapture(name, name + "_v1");
  }

  private void administer(String message) {
    assertThat(STATEMENT.matcher(message).results())
        .isNotEmpty()
        .allSatisfy(sql -> server.administer(sql.group()));
  }

  private List<String> logged() {
    return rig.events().stream()
        .filter(change -> !change.link().position().isRead())
        .map(change -> change.op().code() + Rig.cells(change.row()))
        .toList();
  }

  @Test
  void followsEveryKindOfChangeAndARestart() throws Exception {
    createTable("t", 3);
    assertThat(rig.validate()).isEmpty();
    rig.start().awaitMirrored("t");
    long before = System.currentTimeMillis();
    server.commit(
        "INSERT INTO dbo.t VALUES (4, 4, 'é😀')",
        "UPDATE dbo.t SET n = 0 WHERE id = 1",
        "DELETE FROM dbo.t WHERE id = 2");
    rig.awaitMirrored("t");
    rig.stop();
    server.commit("UPDATE dbo.t SET id = 30 WHERE id = 3");
    rig.start().awaitMirrored("t");

    assertThat(logged())
        .containsExactly(
            "c[4, 4, é😀]", "u[1, 0, null]", "d[2, 2, null]", "d[3, 3, null]", "c[30, 3, null]");
    assertThat(rig.events(Op.SNAPSHOT)).hasSize(3);
    Change update = rig.events(Op.UPDATE).get(0);
    assertThat(Rig.cells(update.before())).containsExactly(1, 1, null);
    assertThat(update.sourceTimeMs()).isBetween(before - 5, System.currentTimeMillis() + 5);
  }

  @Test
  void shiftedKeysKeepTheirOrderThroughARestartAtEveryPage() throws Exception {
    createTable("a", 40);
    createTable("b", 40);
    server.commit("UPDATE dbo.a SET note = REPEAT('x', 4000)");
    rig.set("buffer.bytes", 1 << 20).start().awaitMirrored("a", "b");
    rig.stop();
    int earlier = logged().size();
    server.commitDeferred("UPDATE dbo.a SET id = id + 1");
    server.commit("UPDATE dbo.b SET n = -n", "UPDATE dbo.a SET n = -n");

    int restarts = 0;
    for (; logged().size() < earlier + 160; restarts++) {
      int sent = logged().size();
      rig.start().until(() -> logged().size() > sent);
      rig.storeOffset();
    }
    rig.start().awaitMirrored("a", "b");

    assertThat(restarts).isGreaterThan(8);
    assertThat(logged().subList(earlier, logged().size())).hasSize(160).doesNotHaveDuplicates();
  }

  @Test
  void aReplayedChangeHasItsOldPositionThoughAnotherTableHasLeft() throws Exception {
    createTable("a", 2);
    createTable("b", 2);
    rig.start().awaitMirrored("a", "b");
    rig.stop();
    server.commit("UPDATE dbo.a SET n = 0", "UPDATE dbo.b SET n = 0");
    rig.start().awaitMirrored("a", "b");
    rig.set("tables", "dbo.b").start().until(() -> rig.events(Op.UPDATE).size() == 6);

    List<Position> positions =
        rig.events(Op.UPDATE).stream().map(change -> change.link().position()).toList();
    assertThat(positions.subList(4, 6)).isEqualTo(positions.subList(2, 4));
  }

  @Test
  void aChunkWaitsUntilTheJobHasCapturedWhatItSaw() throws Exception {
    createTable("t", 2);
    server.watch(
        sql -> {
          if (sql.contains("FROM [dbo].[t] t")) {
            server.watch(any -> {});
            server.job().setRunning(false);
            server.commit("UPDATE dbo.t SET n = 10 WHERE id = 1");
            server.commit("UPDATE dbo.t SET n = 20 WHERE id = 1");
          }
        });
    rig.start().until(() -> server.rows("SELECT 1 FROM dbo.t WHERE n = 20").size() == 1);
    for (int step = 0; step < 100; step++) {
      rig.step();
    }
    assertThat(rig.events()).isEmpty();

    server.job().setRunning(true);
    rig.awaitMirrored("t");
    assertThat(rig.events())
        .filteredOn(change -> change.row().cell(0).equals(1))
        .map(change -> change.row().cell(1))
        .containsExactly(10, 20, 20);
  }

  @Test
  void severalChunksShareOneWaitForTheJob() throws Exception {
    createTable("t", 30);
    AtomicInteger reads = new AtomicInteger();
    server.watch(
        sql -> {
          if (sql.contains("FROM [dbo].[t] t") && reads.incrementAndGet() == 1) {
            server.job().setRunning(false);
          }
        });
    rig.set("snapshot.chunk.rows", 3).start().until(() -> reads.get() == 10);
    server.commit("DELETE FROM dbo.t WHERE id IN (2, 29, 30)");
    server.job().scan();
    server.job().scan();
    rig.awaitMirrored("t");
    assertThat(reads).hasValue(10);
  }

  @Test
  void cleanupPastUnreadChangesIsMendedByASnapshotUnlessTheTaskIsToFail() throws Exception {
    createTable("t", 3);
    rig.start().awaitMirrored("t");
    rig.stop();
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    server.commit("UPDATE dbo.t SET n = 0 WHERE id = 2");
    server.job().scan();
    server.job().cleanUp(true);

    assertThat(rig.set("block.action", "fail").start().awaitFailure())
        .contains("dbo.t", "Cleanup passed it", "@retention", "table.dbo.t.snapshot.version");
    assertThat(logged()).isEmpty();
    rig.set("block.action", "pause").start().awaitMirrored("t");
  }

  @Test
  void cleanupInTheMiddleOfAReadIsNoticed() throws Exception {
    rig.set("block.action", "fail");
    createTable("t", 3);
    rig.start().awaitMirrored("t");
    server.watch(
        sql -> {
          if (sql.contains("_CT] t")) {
            server.job().cleanUp(false);
          }
        });
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    server.commit("DELETE FROM dbo.t WHERE id = 2");
    assertThat(rig.awaitFailure()).contains("Cleanup passed it");
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true"})
  void cleanupWhileNothingWasWrittenIsNoGap(boolean prunesTimes, boolean serverRestarts)
      throws Exception {
    stopAndCleanUpWhileIdle(prunesTimes, serverRestarts);
    AtomicBoolean doubted = new AtomicBoolean();
    server.watch(sql -> doubted.compareAndSet(false, sql.contains("last_commit_cdc_lsn")));
    rig.start().until(doubted::get);
    rig.stop();
    server.commit("UPDATE dbo.t SET n = 5");
    rig.start().awaitMirrored("t");
    assertThat(rig.events(Op.SNAPSHOT)).hasSize(3);
  }

  @Test
  void cleanupThatLeavesNoProofOfQuietStopsTheTask() throws Exception {
    stopAndCleanUpWhileIdle(true, true);
    assertThat(rig.set("block.action", "fail").start().awaitFailure())
        .contains("changes may be missing");
  }

  private void stopAndCleanUpWhileIdle(boolean prunesTimes, boolean serverRestarts)
      throws Exception {
    createTable("t", 3);
    rig.start().awaitMirrored("t");
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    rig.awaitMirrored("t");
    rig.stop();
    server.job().noteIdleness();
    server.job().noteIdleness();
    server.job().cleanUp(prunesTimes);
    if (serverRestarts) {
      server.job().forgetScans();
    }
  }

  @Test
  void anIdleTableKeepsUpWithABusyOne() throws Exception {
    createTable("busy", 1);
    createTable("idle", 1);
    rig.start().awaitMirrored("busy", "idle");
    for (int round = 0; round < 3; round++) {
      server.commit("UPDATE dbo.busy SET n = n + 1");
      rig.awaitMirrored("busy");
      rig.stop();
      server.job().cleanUp(true);
      server.job().forgetScans();
      rig.start();
    }
    server.commit("UPDATE dbo.idle SET n = 0");
    rig.awaitMirrored("idle");
    assertThat(rig.events(Op.SNAPSHOT)).hasSize(2);
  }

  @Test
  void anAddedColumnIsReportedAndTheSecondInstanceTakesOverAtItsStart() throws Exception {
    rig.set("block.action", "fail");
    createTable("t", 2);
    rig.start().awaitMirrored("t");
    rig.stop();
    rig.start();
    server.addColumn("t", "tier | int");
    String problem = rig.awaitFailure();
    assertThat(problem).contains("t_v1 lacks the columns [tier]", "table.dbo.t.columns.exclude");

    server.commit("UPDATE dbo.t SET n = 10, tier = 1 WHERE id = 1");
    administer(problem);
    server.commit("UPDATE dbo.t SET n = 20, tier = 2 WHERE id = 2");
    rig.start().awaitMirrored("t");
    assertThat(logged()).containsExactly("u[1, 10, null]", "u[2, 20, null, 2]");

    rig.stop();
    int read = rig.events(Op.SNAPSHOT).size();
    server.job().disable("t_v1");
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    rig.start().awaitMirrored("t");
    assertThat(rig.events(Op.SNAPSHOT)).hasSize(read);
  }

  @Test
  void anAddedColumnHoldsItsTableUntilThereIsASecondInstance() throws Exception {
    createTable("t", 2);
    rig.start().awaitMirrored("t");
    server.addColumn("t", "tier | int");
    String problem = rig.awaitHeld();
    server.commit("UPDATE dbo.t SET n = 10, tier = 1 WHERE id = 1");
    administer(problem);
    rig.awaitResumed("t");
  }

  @Test
  void aSecondInstanceWithNoLowEndYetIsNotRead() throws Exception {
    createTable("t", 2);
    rig.start().awaitMirrored("t");
    rig.stop();
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    server.enableCapture("t", "t_v2");
    server.unlogged(
        "UPDATE cdc.change_tables SET start_lsn = NULL WHERE capture_instance = 't_v2'");
    rig.start().awaitMirrored("t");
    assertThat(logged()).containsExactly("d[1, 1, null]");
  }

  @Test
  void aSnapshotWaitsForItsInstancesLowEnd() throws Exception {
    createTable("t", 2);
    byte[] low = (byte[]) server.rows("SELECT start_lsn FROM cdc.change_tables").get(0).get(0);
    server.unlogged("UPDATE cdc.change_tables SET start_lsn = NULL");
    rig.start();
    for (int step = 0; step < 100; step++) {
      rig.step();
    }
    server.unlogged("UPDATE cdc.change_tables SET start_lsn = 0x" + HexFormat.of().formatHex(low));
    rig.awaitMirrored("t");
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    rig.awaitMirrored("t");
  }

  @Test
  void anIdentityKeepsItsTypeThoughItsChangeTableWidensIt() throws Exception {
    server.createTable("dbo", "t", "id | smallint KEY IDENTITY");
    server.enableCapture("t", "t_v1");
    rig.start().awaitMirrored("t");
    server.commit("INSERT INTO dbo.t VALUES (7)");
    rig.until(() -> !logged().isEmpty());
    assertThat(rig.mirror("t")).containsExactly(List.of((short) 7));
  }

  @Test
  void aThirdInstanceReplacesTheOneThatIsNotInUse() throws Exception {
    createTable("t", 1);
    server.addColumn("t", "a | int");
    administer(rig.validate());
    server.dropColumn("t", "a");
    server.addColumn("t", "a | int");
    String problem = rig.validate();
    assertThat(problem).contains("lacks the columns [a]", "sp_cdc_disable_table", "N't_v1'");
    administer(problem);
    assertThat(rig.validate()).isEmpty();
  }

  @Test
  void aDroppedColumnIsNeverSentAsNull() throws Exception {
    createTable("t", 1);
    rig.set("heartbeat.interval.ms", 600_000).start().awaitMirrored("t");
    server.dropColumn("t", "note");
    server.commit("UPDATE dbo.t SET n = 7");
    rig.until(() -> !logged().isEmpty());
    assertThat(logged()).containsExactly("u[1, 7]");
  }

  @Test
  void aTimeWithNoInstanceOrASwitchedPartitionCostsASnapshot() throws Exception {
    createTable("t", 3);
    rig.start().awaitMirrored("t");
    server.job().disable("t_v1");
    server.commit("DELETE FROM dbo.t WHERE id = 1");
    server.enableCapture("t", "t_v1");
    rig.awaitResumed("t");

    server.unlogged("DELETE FROM dbo.t WHERE id = 2");
    server.unlogged("UPDATE sys.partitions SET hobt_id = -hobt_id");
    rig.awaitMirrored("t");
  }

  @Test
  void largeValuesThatTheOldRowLacksAreFilledOrTheOldRowIsLeftOut() throws Exception {
    server.createTable(
        "dbo",
        "t",
        "id | int KEY",
        "n | int",
        "body | nvarchar(max)",
        "old | ntext",
        "tier | int NOT NULL");
    server.enableCapture("t", "t_v1");
    server.commit("INSERT INTO dbo.t VALUES (1, 1, 'body', 'old', 4)");
    rig.start().awaitMirrored("t");
    server.commit(
        "UPDATE dbo.t SET n = 2",
        "UPDATE dbo.t SET body = NULL",
        "UPDATE dbo.t SET body = 'b'",
        "UPDATE dbo.t SET old = 'new'");
    server.unlogged("UPDATE dbo.t SET tier = NULL");
    server.commit("UPDATE dbo.t SET n = 3");
    server.unlogged("UPDATE dbo.t SET tier = 4");
    rig.awaitMirrored("t");

    assertThat(rig.events(Op.UPDATE))
        .map(change -> change.before() == null ? "none" : Rig.cells(change.before()).toString())
        .startsWith("[1, 1, body, old, 4]", "[1, 2, body, old, 4]", "[1, 2, null, old, 4]", "none");
  }

  @Test
  void halfASurrogatePairHoldsItsTableUntilItIsCorrected() throws Exception {
    createTable("t", 1);
    rig.start().awaitMirrored("t");
    rig.stop();
    server.commit("UPDATE dbo.t SET note = LEFT('secret😀', 7)");
    assertThat(rig.start().awaitHeld())
        .contains("dbo.t", "column note", "surrogate")
        .doesNotContain("secret");
    server.commit("UPDATE dbo.t SET note = 'whole'");
    rig.awaitResumed("t");
  }

  @Test
  void aChangeTableThatCannotBeReadIsAnErrorAndNotAWait() throws Exception {
    createTable("t", 1);
    rig.set("block.action", "fail").start().awaitMirrored("t");
    server.unlogged("ALTER TABLE cdc.t_v1_CT DROP COLUMN [__$seqval]");
    server.job().noteIdleness();
    assertThat(rig.awaitFailure()).contains("Cannot capture dbo.t");
  }

  @Test
  void aRestoreIsSnapshottedAndAnotherDatabaseRefused() throws Exception {
    createTable("t", 3);
    rig.start().awaitMirrored("t");
    rig.stop();
    try (StandIn other = new StandIn("other")) {
      other.createTable("dbo", "t", "id | int KEY");
      other.enableCapture("t", "t_v1");
      assertThatThrownBy(() -> rig.startOn(other)).hasMessageContaining("another database");
      rig.crash();
    }
    server.unlogged("DELETE FROM dbo.t WHERE id = 3");
    server.unlogged("UPDATE sys.database_recovery_status SET recovery_fork_guid = RANDOM_UUID()");
    rig.start().awaitMirrored("t");
    rig.stop();
    server.unlogged("UPDATE sys.database_recovery_status SET family_guid = RANDOM_UUID()");
    assertThatThrownBy(rig::start).hasMessageContaining("another database");
  }

  @Test
  void aLoginThatCouldMissARestoreIsRefused() throws Exception {
    createTable("t", 1);
    server.unlogged("DELETE FROM sys.database_recovery_status");
    assertThat(rig.validate()).contains("VIEW ANY DATABASE");
    assertThatThrownBy(rig::start).hasMessageContaining("a restore would go unnoticed");
  }

  @Test
  void validationGivesEveryCallThatIsMissing() throws Exception {
    server.createTable("o'd]d", "t ?", "i]d | int KEY", "body | varchar(max)");
    server.deny("SCHEMA SELECT", "DATABASE VIEW DATABASE STATE");
    String problems = rig.validate();
    assertThat(problems)
        .contains(
            "EXEC sys.sp_cdc_enable_db;",
            "EXEC sys.sp_cdc_enable_table @source_schema = N'o''d]d', @source_name = N't ?'",
            "GRANT SELECT ON SCHEMA::cdc TO [row]]tide]; GRANT VIEW DATABASE STATE TO [row]]tide];",
            "max text repl size");
    administer(problems);
    server.deny();
    assertThat(rig.validate()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "int COMPUTED, is computed",
    "varchar(9) COLLATE Japanese_CI_AS, has another code page",
    "int MASKED, is masked",
    "sql_variant, has the type sql_variant"
  })
  void aColumnThatWouldArriveWrongIsRefusedUntilItIsExcluded(String type, String reason)
      throws Exception {
    server.createTable("dbo", "t", "id | int KEY", "c | " + type);
    server.enableCapture("t", "t_v1");
    server.deny("DATABASE UNMASK", "OBJECT UNMASK");
    assertThat(rig.validate()).contains("its column c " + reason, "table.dbo.t.columns.exclude");
    assertThat(rig.set("table.dbo.t.columns.exclude", "C").validate()).isEmpty();
  }

  @Test
  void validationNoticesAJobThatIsStoppedOrFailingAndAnOldServer() throws Exception {
    createTable("t", 1);
    server.job().setRunning(false);
    assertThat(rig.validate()).isEmpty();
    server.unlogged("UPDATE cdc.change_tables SET create_date = DATEADD(minute, -2, create_date)");
    assertThat(rig.validate()).contains("capture job is not running", "sp_cdc_start_job");
    server.job().scan();
    assertThat(rig.validate()).isEmpty();
    server.job().failScan();
    assertThat(rig.validate()).contains("capture job fails", "sys.dm_cdc_errors");
    server.setVersion("12.0.6024.0");
    assertThatThrownBy(rig::validate).hasMessageContaining("older than SQL Server 2016");
  }

  @Test
  void aSecondTaskOrConnectorOfThePrefixIsKeptOut() throws Exception {
    createTable("t", 1);
    rig.start();
    assertThat(rig.validate()).isEmpty();
    try (Rig<LogSource> second = Rig.log(server)) {
      assertThat(second.set("name", "another").validate()).isEqualTo(SourceSettings.PREFIX_IN_USE);
      assertThatThrownBy(second::start).hasMessageContaining("another task is reading");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void convergesUnderRandomWritesLagSnapshotsAndCrashes(long seed) throws Exception {
    Random random = new Random(seed);
    createTable("a", 12);
    createTable("b", 12);
    rig.set("snapshot.chunk.rows", 3)
        .set("buffer.bytes", 1 << 20)
        .set("heartbeat.interval.ms", 10)
        .start();
    for (int turn = 0; turn < 150; turn++) {
      String table = random.nextBoolean() ? "dbo.a" : "dbo.b";
      int id = random.nextInt(20);
      switch (random.nextInt(14)) {
        case 0 ->
            server.commit(
                "DELETE FROM %s WHERE id = %s".formatted(table, id),
                "INSERT INTO %s VALUES (%s, %s, NULL)".formatted(table, id, turn));
        case 1 -> server.commit("DELETE FROM %s WHERE id = %s".formatted(table, id));
        case 2 ->
            server.commit(
                "UPDATE %s SET n = %s, note = REPEAT('x', 4000) WHERE id > %s"
                    .formatted(table, turn, id));
        case 3 ->
            server.commitDeferred("UPDATE %s SET id = id + 1 WHERE id > %s".formatted(table, id));
        case 4 -> server.job().setRunning(random.nextInt(3) > 0);
        case 5 -> rig.storeOffset();
        case 6 -> (random.nextInt(4) == 0 ? rig.set("snapshot.version", turn) : rig).start();
        default -> {
          for (int steps = random.nextInt(8); steps > 0; steps--) {
            rig.step();
          }
        }
      }
    }
    server.job().setRunning(true);
    server.commit(
        "UPDATE dbo.a SET n = -1 WHERE id = (SELECT MIN(id) FROM dbo.a)",
        "INSERT INTO dbo.b VALUES (-1, -1, NULL)");
    rig.awaitMirrored("a", "b");
  }
}
