package io.rowtide.source.engine.mysql.read;

import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.ServerClock;
import io.rowtide.source.capture.task.SourceConnections;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.mysql.catalog.MySqlCatalogReader;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;

/** Opens a source's JDBC connections, and what works on them. */
public final class MySqlSourceDialect extends SourceConnections {
  /** A silent task loses its {@link MySqlReaderLock} this long after its last heartbeat was due. */
  private static final long GRACE_SECONDS = 60;

  private static final String NO_TIMEOUT = "wait_timeout = 2000000";

  private final MySqlDatabase database;
  private final Settings settings;

  public MySqlSourceDialect(MySqlDatabase database, Settings settings) {
    super(database);
    this.database = database;
    this.settings = settings;
  }

  public static ServerClock clock(Connection connection) throws SQLException {
    return new ServerClock(connection, "SELECT CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED)");
  }

  @Override
  public MySqlDatabase database() {
    return database;
  }

  public ControlConnection describe(Connection control) throws SQLException {
    return new ControlConnection(
        this,
        control,
        new SourceInfo(
            MySqlDatabase.engineOf(control), settings.get(SourceSettings.TOPIC_PREFIX), null),
        clock(control));
  }

  /** For a method that holds no lock, and may be busy with one read for long. */
  public Connection patientControl() throws SQLException {
    return open(NO_TIMEOUT);
  }

  /** For the catalog, and the lock. */
  public Connection control() throws SQLException {
    return open(
        "wait_timeout = " + (GRACE_SECONDS + settings.get(SourceSettings.HEARTBEAT).toSeconds()));
  }

  /** Sorting must look at the whole of a key, however long. */
  @Override
  protected Connection newReader() throws SQLException {
    Connection reader =
        open(
            "max_sort_length = 16384, sort_buffer_size = 4194304, net_write_timeout = 300, "
                + NO_TIMEOUT);
    reader.setNetworkTimeout(Runnable::run, (int) READER_PATIENCE.toMillis());
    return reader;
  }

  private Connection open(String variables) throws SQLException {
    Connection connection = add(database.connect());
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    // MariaDB turns a long IN list into a join, which can scan and lock a whole table.
    Sql.execute(
        connection,
        "SET SESSION lock_wait_timeout = 1, "
            + variables
            + " /*M! , in_predicate_conversion_threshold = 0 */");
    return connection;
  }

  /** The user, as GRANT names it. */
  public String account(Connection connection) throws SQLException {
    String user = Sql.one(connection, "SELECT CURRENT_USER()", row -> row.getString(1));
    int at = user.lastIndexOf('@');
    return database.quote(user.substring(0, at)) + "@" + database.quote(user.substring(at + 1));
  }

  public MySqlCatalogReader catalogs(Connection control, TableSelection selection)
      throws SQLException {
    return new MySqlCatalogReader(
        database, control, selection, MySqlDatabase.engineOf(control), account(control));
  }

  public MySqlReaderLock lock(Connection control) {
    return new MySqlReaderLock(
        control, settings.get(SourceSettings.TOPIC_PREFIX), settings.connectSetting("name"));
  }
}
