package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** MariaDB, where a snapshot knows its place in the binlog, and the GTID variables run ahead. */
record MariaDbFlavor() implements MySqlServerFlavor {
  private static final int STANDALONE = 1;
  private static final int PREPARED_XA = 64;
  private static final String LASTING = " Put it in the server's option file too.";

  @Override
  public Traits traits() {
    return new Traits(
        List.of(10, 11),
        "COLLATION_CHARACTER_SET_APPLICABILITY",
        "server_id",
        "SELECT 1 FROM DUAL WHERE NOT @@log_slave_updates AND @@gtid_slave_pos <> ''",
        List.of(
            new Variable(
                "log_bin",
                "ON",
                "Put log_bin in the server's option file, and restart it. On RDS, turn automated backups on."),
            new Variable("binlog_format", "ROW", "Run: SET GLOBAL binlog_format = ROW;" + LASTING),
            new Variable(
                "binlog_row_image", "FULL", "Run: SET GLOBAL binlog_row_image = FULL;" + LASTING),
            new Variable(
                "binlog_row_metadata",
                "FULL",
                "Run: SET GLOBAL binlog_row_metadata = FULL;" + LASTING)));
  }

  @Override
  public String statusStatement(List<Integer> version) {
    return "SHOW MASTER STATUS";
  }

  /** A GTID is {@code domain-server-sequence}, and a position has the last of each domain. */
  @Override
  public Gtids gtids(String text) {
    Map<String, String> byDomain = new TreeMap<>();
    Consumer<String> add = gtid -> byDomain.put(gtid.substring(0, gtid.indexOf('-')), gtid);
    split(text).forEach(add);
    return new Gtids(add, () -> String.join(",", byDomain.values()));
  }

  @Override
  public TransactionStart begun(BinlogEvent event) {
    BinlogBuffer body = event.body();
    String sequence = Long.toUnsignedString(body.little(8));
    String gtid = body.little(4) + "-" + event.serverId() + "-" + sequence;
    int flags = body.u8();
    return new TransactionStart(
        gtid, event.seconds() * 1000, (flags & STANDALONE) == 0, (flags & PREPARED_XA) != 0);
  }

  @Override
  public String visibleGtids(Connection connection) throws SQLException {
    MySqlBinlogPosition seen = beginSnapshot(connection);
    Sql.execute(connection, "COMMIT");
    return Sql.one(
            connection,
            "SELECT BINLOG_GTID_POS(?, ?)",
            row -> Optional.ofNullable(row.getString(1)),
            seen.file(),
            seen.position())
        .orElseThrow(
            () -> new SQLException("the server gave no GTID for its binlog's position", "08000"));
  }

  @Override
  public boolean hasHad(Connection connection, String gtids) throws SQLException {
    List<String> state = split(Sql.text(connection, "SELECT @@gtid_binlog_state"));
    return split(gtids).stream()
        .allMatch(ours -> state.stream().anyMatch(theirs -> covers(theirs, ours)));
  }

  /** A file's first event is at byte 4. */
  @Override
  public boolean retainsAnyOf(Connection connection, String gtids, String oldestFile)
      throws SQLException {
    String purged =
        Sql.one(
            connection,
            "SELECT COALESCE(BINLOG_GTID_POS(?, 4), '')",
            row -> row.getString(1),
            oldestFile);
    return !split(gtids).containsAll(split(purged));
  }

  @Override
  public Map<String, String> firstOfEachWriter(String gtids) {
    Map<String, String> first = new TreeMap<>();
    split(gtids)
        .forEach(gtid -> first.put(gtid.split("-", -1)[1], gtid.replaceFirst("\\d+$", "1")));
    return first;
  }

  private static boolean covers(String later, String earlier) {
    int sequence = earlier.lastIndexOf('-') + 1;
    return later.regionMatches(0, earlier, 0, sequence)
        && new BigInteger(later.substring(sequence))
                .compareTo(new BigInteger(earlier.substring(sequence)))
            >= 0;
  }

  @Override
  public boolean beginRead(
      Connection connection, MySqlResumePoint read, Optional<String> unfinished)
      throws SQLException {
    return read.lastBegun().isBefore(beginSnapshot(connection));
  }

  private static MySqlBinlogPosition beginSnapshot(Connection connection) throws SQLException {
    Sql.execute(connection, SNAPSHOT);
    List<String> fileAndPosition =
        Sql.list(connection, "SHOW STATUS LIKE 'binlog\\_snapshot\\_%'", row -> row.getString(2));
    return new MySqlBinlogPosition(fileAndPosition.get(0), Long.parseLong(fileAndPosition.get(1)));
  }

  private static List<String> split(String gtids) {
    return gtids.isEmpty() ? List.of() : List.of(gtids.split(",", -1));
  }
}
