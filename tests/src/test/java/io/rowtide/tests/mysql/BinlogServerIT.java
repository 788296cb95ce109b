package io.rowtide.tests.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.tests.fixture.Binlogs;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.StoredOffset;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases that change or harm the server itself, and so share one of their own. */
@ParameterizedClass
@EnumSource(Flavor.class)
class BinlogServerIT extends BinlogCase {
  private static final Map<Flavor, Engine> SERVERS = new ConcurrentHashMap<>();

  BinlogServerIT(Flavor flavor) {
    super(flavor, SERVERS.computeIfAbsent(flavor, absent -> absent.own(Map.of())));
  }

  @AfterParameterizedClassInvocation
  static void stopServer(Flavor flavor) {
    Optional.ofNullable(SERVERS.remove(flavor)).ifPresent(Engine::close);
  }

  @Test
  void eachWrongVariableIsNamedWithTheStatementThatMendsIt() {
    source.execute(
        TABLE,
        "SET GLOBAL binlog_format = MIXED, GLOBAL binlog_row_image = NOBLOB, GLOBAL binlog_row_metadata = MINIMAL");
    if (flavor == Flavor.MYSQL) {
      source.execute(
          "SET GLOBAL binlog_row_value_options = PARTIAL_JSON",
          "SET GLOBAL gtid_mode = ON_PERMISSIVE",
          "SET GLOBAL gtid_mode = OFF_PERMISSIVE",
          "SET GLOBAL gtid_mode = OFF",
          "SET GLOBAL enforce_gtid_consistency = OFF");
    }

    List<String> problems = capture.validate().get("connection.url");
    problems.forEach(this::runSqlOf);

    assertThat(problems).hasSize(flavor.pick(6, 3));
    assertThat(capture.validate()).isEmpty();
  }

  @Test
  void rowsLoggedWithoutTheirNamesAreReadFromTheTable() {
    source.execute(TABLE);
    startSettled("t");
    source.execute(
        "SET GLOBAL binlog_row_metadata = MINIMAL",
        THREE_ROWS,
        "SET GLOBAL binlog_row_metadata = FULL");

    pipeline.awaitMirrored("t");
    assertThat(events("t")).noneMatch(event -> event.path("op").asText().equals("c"));
  }

  @Test
  void compressedLogIsRead() {
    source.execute("CREATE TABLE t (id int PRIMARY KEY, b longblob)");
    startSettled("t");
    inSession(
        flavor.pick(
            "SET binlog_transaction_compression = ON",
            "SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10"),
        "INSERT INTO t VALUES (9, repeat('z', 500))",
        "TRUNCATE /* long enough to be compressed */ t",
        "INSERT INTO t VALUES (1, repeat(x'00FF80', 40000)), (2, repeat(x'C3', 40000)), (3, '')",
        "UPDATE t SET b = concat(b, x'00')",
        "DELETE FROM t WHERE id = 2",
        flavor.pick("DO 0", "SET GLOBAL log_bin_compress = OFF"));

    pipeline.awaitMirrored("t");
    assertThat(events("t"))
        .map(e -> e.path("op").asText())
        .containsExactly("t", "c", "t", "c", "c", "c", "u", "u", "u", "d");
  }

  @Test
  void purgedLogStopsTheTaskOnlyIfItWasNotRead() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    capture.stop();
    Binlogs.purge(pipeline);
    capture.resume();
    source.execute("DELETE FROM t WHERE id = 1");
    pipeline.awaitMirrored("t");
    awaitSettled();

    capture.stop();
    source.execute("DELETE FROM t WHERE id = 2");
    Binlogs.purge(pipeline);
    capture.resume();

    assertThat(capture.awaitHeldTables()).contains("purged", "snapshot.version");
    assertThat(StoredOffset.faults(pipeline)).map(Fault::kind).containsExactly(FaultKind.LOG_LOST);
    recoverBySnapshot("t");
  }

  @Test
  void logOfAnotherServerIsNotResumed() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    try (Database elsewhere = new Database(flavor.shared(), source.name())) {
      elsewhere.execute(TABLE);
      // Enough transactions for the stored GTID to exist there too.
      IntStream.range(0, 150)
          .forEach(i -> elsewhere.execute("INSERT INTO t VALUES (%d, 0)".formatted(i)));
      capture.set(elsewhere.connectionConfig()).start();

      assertThat(capture.awaitHeldTables()).contains("another server", "snapshot.version");
      assertThat(target.number("SELECT count(*) FROM t")).isEqualTo(3);
    }
  }

  @Tag("long")
  @Test
  void connectionThatTheServerGivesUpOnIsMadeAgain() {
    source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v longtext)", "SET GLOBAL net_write_timeout = 1");
    capture.set("buffer.bytes", 1 << 20).set("producer.override.compression.type", "lz4");
    startSettled("t");
    String dumps =
        "SELECT count(*) FROM information_schema.PROCESSLIST WHERE command LIKE 'Binlog Dump%'";
    capture.pause();

    AtomicInteger id = new AtomicInteger();
    pipeline.await(
        "the server to drop the reader",
        () -> {
          source.update("INSERT INTO t VALUES (?, repeat('v', 800000))", id.incrementAndGet());
          return source.number(dumps) == 0;
        });
    source.execute("SET GLOBAL net_write_timeout = 60");
    capture.resume();

    pipeline.awaitMirrored("t");
  }

  @Test
  void snapshotWaitsForACommitThatWasEmittedButIsNotVisible() {
    source.execute(TABLE, THREE_ROWS);
    startSettled("t");
    source.execute(
        flavor.pick(
            "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'",
            "SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC"));
    String semiSync =
        flavor.pick("SET GLOBAL rpl_semi_sync_source_", "SET GLOBAL rpl_semi_sync_master_");
    awaitSettled();
    Object origin = storedOrigin();
    source.execute(semiSync + "timeout = 600000", semiSync + "enabled = ON");
    CompletableFuture<Void> commit =
        CompletableFuture.runAsync(() -> inSession("UPDATE t SET n = 99"));
    try {
      pipeline.await("the update", () -> target.number("SELECT min(n) FROM t") == 99);
      assertThat(source.number("SELECT min(n) FROM t")).isEqualTo(1);
      pipeline.await("its offset", () -> !storedOrigin().equals(origin));

      capture.set("snapshot.version", 2).start();
      String rollbacks = "SHOW GLOBAL STATUS LIKE 'Com_rollback'";
      long before = Long.parseLong(source.rows(rollbacks).get(0).get(1));
      pipeline.await(
          "reads to be put off",
          () -> Long.parseLong(source.rows(rollbacks).get(0).get(1)) > before + 150);
      assertThat(snapshotsOf("t")).isEqualTo(1);
    } finally {
      source.execute(semiSync + "enabled = OFF");
    }
    commit.join();
    pipeline.await("the snapshot", () -> snapshotsOf("t") == 2);
    pipeline.awaitMirrored("t");
  }

  /**
   * A crash in mid-commit leaves MariaDB's last file so. MySQL mends its own, and when it is cut
   * like this, remembers a commit that its log has lost.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("long")
  void transactionThatACrashCutOffLeavesNoTrace(boolean betweenEvents) throws IOException {
    source.execute("CREATE TABLE t (id int PRIMARY KEY, v longtext)");
    startSettled("t");
    capture.stop();
    source.execute("INSERT INTO t VALUES (1, 'kept')");
    Path file =
        Path.of(source.value("SELECT @@log_bin_basename"))
            .resolveSibling(
                source.column("SHOW BINARY LOGS").stream()
                    .reduce((first, second) -> second)
                    .orElseThrow());
    long whole = Files.size(file);
    source.execute("INSERT INTO t VALUES (2, repeat('a', 9000)), (3, repeat('b', 9000))");
    long lastRows =
        source
            .rows("SHOW BINLOG EVENTS IN '%s' FROM %d".formatted(file.getFileName(), whole))
            .stream()
            .filter(event -> event.get(2).startsWith("Write_rows"))
            .mapToLong(event -> Long.parseLong(event.get(1)))
            .max()
            .orElseThrow();
    inSession("SET sql_log_bin = 0", "DELETE FROM t WHERE id > 1");
    source.engine().server().kill();
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(betweenEvents ? lastRows : lastRows + 100);
    }
    source.engine().server().start();

    capture.resume();
    source.execute("INSERT INTO t VALUES (4, 'later')");

    if (flavor == Flavor.MYSQL) {
      assertThat(capture.awaitHeldTables()).contains("Cannot resume capture");
      recoverBySnapshot("t");
    }
    pipeline.awaitMirrored("t");
  }

  private Object storedOrigin() {
    return capture.offsets().get(0).offset().get("origin");
  }
}
