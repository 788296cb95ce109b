package io.rowtide.source.engine.mysql.log;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogEvent;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** MySQL, where {@code gtid_executed} follows what queries see, and the binlog runs ahead of it. */
record MySqlFlavor() implements MySqlServerFlavor {
  private static final int TAGGED_GTID = 42;
  private static final int FLAGS_AND_CLOCK = 17;
  private static final long TIMESTAMP_BITS = (1L << 55) - 1;

  @Override
  public Traits traits() {
    return new Traits(
        List.of(8, 0),
        "COLLATIONS",
        "server_uuid",
        "SELECT 1 FROM DUAL WHERE NOT @@log_slave_updates AND REPLACE(@@GLOBAL.gtid_executed, @@server_uuid, '') LIKE '%-%-%-%-%-%:%'",
        List.of(
            new Variable(
                "log_bin",
                "ON",
                "Start the server without skip-log-bin. On RDS, turn automated backups on; on Cloud SQL, point-in-time recovery."),
            new Variable("binlog_format", "ROW", "Run: SET PERSIST binlog_format = ROW;"),
            new Variable("binlog_row_image", "FULL", "Run: SET PERSIST binlog_row_image = FULL;"),
            new Variable(
                "binlog_row_metadata", "FULL", "Run: SET PERSIST binlog_row_metadata = FULL;"),
            new Variable(
                "binlog_row_value_options", "", "Run: SET PERSIST binlog_row_value_options = '';"),
            new Variable(
                "enforce_gtid_consistency",
                "ON",
                "Run: SET PERSIST enforce_gtid_consistency = ON;"),
            new Variable(
                "gtid_mode",
                "ON",
                "Run: SET PERSIST gtid_mode = OFF_PERMISSIVE; SET PERSIST gtid_mode = ON_PERMISSIVE; SET PERSIST gtid_mode = ON; taking each step on all replicas too before the next. On RDS and Aurora the parameter is gtid-mode.")));
  }

  @Override
  public String statusStatement(List<Integer> version) {
    return version.get(0) == 8 && version.get(1) < 2
        ? "SHOW MASTER STATUS"
        : "SHOW BINARY LOG STATUS";
  }

  @Override
  public Gtids gtids(String text) {
    GtidSet set = new GtidSet(text);
    return new Gtids(set::add, set::toString);
  }

  @Override
  public TransactionStart begun(BinlogEvent event) throws IOException {
    BinlogBuffer body = event.body();
    if (event.code() == TAGGED_GTID) {
      GtidTaggedEventData tagged =
          new GtidTaggedEventDataDeserializer()
              .deserialize(new ByteArrayInputStream(body.take(body.remaining())));
      return new TransactionStart(
          tagged.getMySqlGtid().toString(),
          tagged.getImmediateCommitTimestamp() / 1000,
          false,
          false);
    }
    body.skip(1);
    String gtid = new UUID(body.big(8), body.big(8)) + ":" + body.little(8);
    body.skip(FLAGS_AND_CLOCK);
    return new TransactionStart(gtid, (body.little(7) & TIMESTAMP_BITS) / 1000, false, false);
  }

  @Override
  public String visibleGtids(Connection connection) throws SQLException {
    return Sql.text(connection, "SELECT @@GLOBAL.gtid_executed").replaceAll("\\s", "");
  }

  @Override
  public boolean hasHad(Connection connection, String gtids) throws SQLException {
    return Sql.isTrue(connection, "SELECT GTID_SUBSET(?, @@GLOBAL.gtid_executed)", gtids);
  }

  @Override
  public boolean retainsAnyOf(Connection connection, String gtids, String oldestFile)
      throws SQLException {
    return !Sql.isTrue(connection, "SELECT GTID_SUBSET(?, @@GLOBAL.gtid_purged)", gtids);
  }

  @Override
  public Map<String, String> firstOfEachWriter(String gtids) {
    Map<String, String> first = new HashMap<>();
    for (GtidSet.UUIDSet writer : new GtidSet(gtids).getUUIDSets()) {
      first.put(writer.getServerId().toString(), writer.getServerId() + ":1");
    }
    return first;
  }

  @Override
  public boolean beginRead(
      Connection connection, MySqlResumePoint read, Optional<String> unfinished)
      throws SQLException {
    boolean visible = hasHad(connection, read.gtids() + "," + unfinished.orElse(""));
    Sql.execute(connection, SNAPSHOT);
    return visible;
  }
}
