package io.rowtide.tests.sqlserver.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The log, the change tables, and the two jobs that fill and prune them. */
@SuppressWarnings("ArrayRecordComponent") // Its records are never compared.
public final class Jobs {
  /** One row's change. An insert has no old row and a delete no new one. */
  record Write(
      SysObjects.Thing table,
      Map<Integer, Object> before,
      Map<Integer, Object> after,
      int sequence) {}

  private record Commit(byte[] lsn, LocalDateTime time, List<Write> writes) {}

  private record Instance(
      SysObjects.Thing source,
      SysObjects.Thing changes,
      List<SysObjects.Column> columns,
      byte[] from) {}

  private static final String TABLES =
      """
      CREATE TABLE cdc.change_tables (object_id int, source_object_id int, capture_instance varchar, start_lsn varbinary, create_date timestamp(3), partition_switch int);
      CREATE TABLE cdc.captured_columns (object_id int, column_name varchar, column_id int, column_ordinal int);
      CREATE TABLE cdc.lsn_time_mapping (start_lsn varbinary PRIMARY KEY, tran_end_time timestamp(3), tran_id varbinary);
      CREATE TABLE sys.dm_cdc_log_scan_sessions (session_id int, start_time timestamp(3), end_time timestamp(3), scan_phase varchar DEFAULT 'Done',
        error_count int DEFAULT 0, empty_scan_count int DEFAULT 0, current_lsn varchar, log_record_count bigint, command_count bigint, last_commit_cdc_lsn varchar);
      INSERT INTO sys.dm_cdc_log_scan_sessions (session_id) VALUES (0)""";

  private final StandIn server;
  private final Deque<Commit> log = new ArrayDeque<>();
  private final Map<String, Instance> instances = new LinkedHashMap<>();

  /** It begins just below a point at which a signed comparison would go wrong. */
  private BigInteger lsn = BigInteger.ONE.shiftLeft(79).subtract(BigInteger.valueOf(5 * 21_847));

  private byte[] maxLsn;
  private int session;
  private boolean lastWasEmpty;
  private boolean running = true;

  Jobs(StandIn server) {
    this.server = server;
    server.direct(TABLES);
  }

  /** A job that runs makes a scan whenever someone looks at its scans. */
  public void setRunning(boolean running) {
    this.running = running;
  }

  void looked() {
    if (running) {
      scan();
    }
  }

  byte[] maxLsn() {
    return maxLsn;
  }

  private byte[] nextLsn() {
    lsn = lsn.add(BigInteger.valueOf(21_847));
    return HexFormat.of().parseHex("%020x".formatted(lsn));
  }

  void commit(List<Write> writes) {
    log.add(new Commit(nextLsn(), Functions.localNow(), writes));
  }

  /** The new instance begins at the log's end, which is past what has been captured. */
  void enable(SysObjects.Thing source, String name) {
    assertThat(instances.values().stream().filter(other -> other.source().id() == source.id()))
        .as("a table's instances")
        .hasSizeLessThan(2);
    List<SysObjects.Column> all = new ArrayList<>();
    Stream.of(
            "__$start_lsn | binary(10)",
            "__$end_lsn | binary(10)",
            "__$seqval | binary(10)",
            "__$operation | int",
            "__$update_mask | varbinary(128)")
        .forEach(own -> all.add(SysObjects.Column.parse(all.size() + 1, own)));
    for (SysObjects.Column column : source.columns()) {
      boolean version = column.type().equals("timestamp");
      all.add(
          new SysObjects.Column(
              all.size() + 1,
              column.name(),
              version ? "binary" : column.is("IDENTITY") ? "bigint" : column.type(),
              version ? "8" : column.size(),
              ""));
    }
    all.add(SysObjects.Column.parse(all.size() + 1, "__$command_id | int"));
    Instance instance =
        new Instance(
            source,
            server.objects().createTable("cdc", name + "_CT", all),
            List.copyOf(source.columns()),
            nextLsn());
    assertThat(instances.put(name, instance)).isNull();
    int id = instance.changes().id();
    server.direct(
        "INSERT INTO cdc.change_tables VALUES (?, ?, ?, ?, LOCAL_NOW(), 1)",
        id,
        source.id(),
        name,
        instance.from());
    for (SysObjects.Column column : instance.columns()) {
      server.direct(
          "INSERT INTO cdc.captured_columns VALUES (?, ?, ?, ?)",
          id,
          column.name(),
          column.id(),
          instance.columns().indexOf(column) + 1);
    }
  }

  public void disable(String name) {
    SysObjects.Thing changes = instances.remove(name).changes();
    server.objects().drop(changes);
    server.direct("DELETE FROM cdc.change_tables WHERE object_id = ?", changes.id());
  }

  /** Copies all that has been committed. */
  public void scan() {
    boolean empty = true;
    for (Commit commit = log.poll(); commit != null; commit = log.poll()) {
      if (copy(commit)) {
        empty = false;
        map(commit.lsn(), commit.time(), commit.lsn());
        String text =
            HexFormat.of()
                .withUpperCase()
                .formatHex(commit.lsn())
                .replaceFirst("(.{8})(.{8})", "$1:$2:");
        server.direct(
            "UPDATE sys.dm_cdc_log_scan_sessions SET last_commit_cdc_lsn = ? WHERE session_id = 0",
            text);
      }
    }
    if (!empty || !lastWasEmpty) {
      server.direct(
          "INSERT INTO sys.dm_cdc_log_scan_sessions (session_id, start_time) VALUES (?, LOCAL_NOW())",
          ++session);
      server.direct(
          "DELETE FROM sys.dm_cdc_log_scan_sessions WHERE session_id BETWEEN 1 AND ?",
          session - 32);
    }
    server.direct(
        "UPDATE sys.dm_cdc_log_scan_sessions SET end_time = LOCAL_NOW(), empty_scan_count = empty_scan_count + ? WHERE session_id = ?",
        empty ? 1 : 0,
        session);
    lastWasEmpty = empty;
  }

  public void failScan() {
    server.direct(
        "INSERT INTO sys.dm_cdc_log_scan_sessions (session_id, start_time, end_time, error_count) VALUES (?, LOCAL_NOW(), LOCAL_NOW(), 1)",
        ++session);
    lastWasEmpty = false;
  }

  /** What the job notes when nothing has happened for a while. */
  public void noteIdleness() {
    scan();
    map(nextLsn(), Functions.localNow(), new byte[1]);
  }

  private void map(byte[] commit, LocalDateTime time, byte[] transaction) {
    server.direct("INSERT INTO cdc.lsn_time_mapping VALUES (?, ?, ?)", commit, time, transaction);
    maxLsn = commit;
  }

  /**
   * Keeps only the latest commit. The cleanup job prunes the times too, and a call for one instance
   * need not.
   */
  public void cleanUp(boolean prunesTimes) {
    server.direct(
        "UPDATE cdc.change_tables SET start_lsn = ?1 WHERE start_lsn < ?1", (Object) maxLsn);
    instances
        .values()
        .forEach(
            instance ->
                server.direct(
                    "DELETE FROM %s WHERE \"__$start_lsn\" < ?"
                        .formatted(instance.changes().quoted()),
                    (Object) maxLsn));
    if (prunesTimes) {
      server.direct("DELETE FROM cdc.lsn_time_mapping WHERE start_lsn < ?", (Object) maxLsn);
    }
  }

  /** As a restart of the server does. */
  public void forgetScans() {
    server.direct(
        "DELETE FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0; UPDATE sys.dm_cdc_log_scan_sessions SET last_commit_cdc_lsn = NULL");
    session = 0;
    lastWasEmpty = false;
  }

  private boolean copy(Commit commit) {
    boolean any = false;
    for (int command = 0; command < commit.writes().size(); command++) {
      Write write = commit.writes().get(command);
      for (Instance instance : instances.values()) {
        if (instance.source().id() == write.table().id()
            && Arrays.compareUnsigned(commit.lsn(), instance.from()) > 0) {
          any = true;
          for (int operation :
              write.before() == null
                  ? List.of(2)
                  : write.after() == null ? List.of(1) : List.of(3, 4)) {
            insert(instance, commit.lsn(), command + 1, operation, write);
          }
        }
      }
    }
    return any;
  }

  private void insert(Instance instance, byte[] commit, int command, int operation, Write write) {
    BigInteger mask = BigInteger.ZERO;
    List<Object> cells = new ArrayList<>();
    for (SysObjects.Column column : instance.columns()) {
      boolean changed =
          operation < 3
              || !Objects.deepEquals(
                  write.before().get(column.id()), write.after().get(column.id()));
      mask = changed ? mask.setBit(cells.size()) : mask;
      boolean old = operation % 2 == 1;
      boolean leftOut =
          column.is("COMPUTED")
              || (old && column.type().matches("n?text|image"))
              || (operation == 3 && !changed && "max".equals(column.size()));
      cells.add(leftOut ? null : (old ? write.before() : write.after()).get(column.id()));
    }
    cells.addAll(
        0,
        Arrays.asList(
            commit,
            null,
            HexFormat.of().parseHex("%020x".formatted(write.sequence())),
            operation,
            mask.toByteArray()));
    cells.add(command);
    server.direct(
        "INSERT INTO %s VALUES (%s)"
            .formatted(
                instance.changes().quoted(),
                String.join(", ", Collections.nCopies(cells.size(), "?"))),
        cells.toArray());
  }
}
