package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableRefusal;
import io.rowtide.source.engine.SourceDialect;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a source connects to MySQL and MariaDB. */
public record MySqlSourceDialect(Settings settings, MySqlDatabase database, CaptureKind captureKind)
    implements SourceDialect {
  /** A silent task loses its {@link MySqlReaderLock} this long after its last heartbeat was due. */
  private static final long GRACE_SECONDS = 60;

  private static final long NO_TIMEOUT = 2_000_000;

  private static final String MYSQL_IDENTITY =
      "SELECT @@server_uuid, @@server_uuid, @@global.gtid_executed";
  private static final String MARIADB_IDENTITY =
      "SELECT CONCAT_WS(' ', @@server_id, @@hostname, @@port), @@server_id, CONCAT_WS(',', @@gtid_binlog_state, @@gtid_slave_pos)";

  /**
   * The server in MySQL's {@code uuid:intervals}, and in MariaDB's {@code domain-server-number}.
   */
  private static final Pattern MYSQL_WRITER = Pattern.compile("([\\p{XDigit}-]{36}):");

  private static final Pattern MARIADB_WRITER = Pattern.compile("\\d+-(\\d+)-\\d+");

  /** InnoDB's estimate comes from a sample of pages, and can be out by half. */
  private static final String ROW_ESTIMATE =
      """
      SELECT MAX(TABLE_ROWS) FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?""";

  public MySqlSourceDialect(Settings settings, CaptureKind captureKind) {
    this(settings, new MySqlDatabase(Login.of(settings)), captureKind);
  }

  /** Query capture holds no lock, and may be busy with one read for long. */
  @Override
  public void prepareControl(Connection control) throws SQLException {
    long heartbeat = settings.get(SourceSettings.HEARTBEAT).toSeconds();
    prepare(control, "", captureKind == CaptureKind.QUERY ? NO_TIMEOUT : GRACE_SECONDS + heartbeat);
  }

  /** Sorting must look at the whole of a key, however long. */
  @Override
  public void prepareReader(Connection reader) throws SQLException {
    prepare(
        reader,
        "max_sort_length = 16384, sort_buffer_size = 4194304, net_write_timeout = 300, ",
        NO_TIMEOUT);
  }

  private static void prepare(Connection connection, String variables, long idleSeconds)
      throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    // MariaDB turns a long IN list into a join, which can scan and lock a whole table.
    Sql.execute(
        connection,
        "SET SESSION lock_wait_timeout = 1, %swait_timeout = %s /*M! , in_predicate_conversion_threshold = 0 */"
            .formatted(variables, idleSeconds));
  }

  @Override
  public SourceInfo origin(Connection control, String topicPrefix) throws SQLException {
    return new SourceInfo(MySqlDatabase.engineOf(control), topicPrefix, null);
  }

  @Override
  public String clockQuery() {
    return "SELECT CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED)";
  }

  /** A server's GTIDs, which any user may read, name the servers that it has replicated. */
  @Override
  public DatabaseIdentity identity(Connection control) throws SQLException {
    boolean mysql = MySqlDatabase.engineOf(control).equals(MySqlDatabase.MYSQL);
    return Sql.one(
        control,
        mysql ? MYSQL_IDENTITY : MARIADB_IDENTITY,
        row -> {
          Set<String> writers = new HashSet<>();
          Matcher gtids = (mysql ? MYSQL_WRITER : MARIADB_WRITER).matcher(row.getString(3));
          gtids.results().forEach(gtid -> writers.add(gtid.group(1)));
          // Its own writes prove nothing: most MariaDB servers that stand alone have the id 1.
          writers.remove(row.getString(2));
          return DatabaseIdentity.of(row.getString(1), row.getString(2), writers);
        });
  }

  /** A grant outlives its table, so a table that was only dropped is missing, and not denied. */
  @Override
  public Optional<TableRefusal> whyInvisible(SourceSessions sessions, TableId table)
      throws SQLException {
    try {
      Sql.execute(
          sessions.connection(), "SELECT * FROM %s LIMIT 0".formatted(database().quote(table)));
    } catch (SQLException failure) {
      if (MySqlCatalogReader.isDenied(failure)) {
        return Optional.of(
            MySqlCatalogReader.unreadable(
                database().quote(table), MySqlCatalogReader.account(sessions)));
      } else if (database().isTransient(failure)) {
        throw failure;
      }
    }
    return Optional.empty();
  }

  @Override
  public long estimateRows(Connection control, TableId table) throws SQLException {
    if (MySqlDatabase.engineOf(control).equals(MySqlDatabase.MYSQL)) {
      // By default it would answer from a cache that is up to a day old.
      Sql.execute(control, "SET SESSION information_schema_stats_expiry = 0");
    }
    return Sql.one(control, ROW_ESTIMATE, row -> row.getLong(1), table.schema(), table.name());
  }

  @Override
  public BlockerSearch blockers(Connection reader, Wait wait) throws SQLException {
    return new MySqlBlockers(reader, database).search(wait);
  }
}
