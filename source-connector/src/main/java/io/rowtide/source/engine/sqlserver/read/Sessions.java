package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.ServerClock;
import io.rowtide.source.capture.task.SourceConnections;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerTableRequirements;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Opens a source's connections, and what works on them. */
public final class Sessions extends SourceConnections {
  /** In a deadlock it is never the application that gives way. */
  public static final String WAITING = "SET DEADLOCK_PRIORITY LOW; SET LOCK_TIMEOUT 2000;";

  public static final DatabaseIdentity UNKNOWN = DatabaseIdentity.of("", "", List.of());

  private static final String ABOUT =
      """
      SELECT d.name, d.snapshot_isolation_state, CAST(SERVERPROPERTY('EngineEdition') AS int),
        CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128))
      FROM sys.databases d WHERE d.name = DB_NAME()""";
  private static final String CLOCK =
      "SELECT DATEDIFF_BIG(microsecond, CAST('1970-01-01' AS datetime2), SYSUTCDATETIME())";

  /** Every restore, and every failover that loses commits, begins a new fork. */
  private static final String IDENTITY =
      "SELECT CONCAT(r.family_guid, ' ', r.recovery_fork_guid) FROM sys.database_recovery_status r WHERE r.database_id = DB_ID()";

  private static final int LAST_BOXED_EDITION = 4;
  private static final int VERSION_2016 = 13;

  private final SqlServerSourceDialect server;
  private boolean allowsSnapshots;

  Sessions(SqlServerSourceDialect server) {
    super(server.database());
    this.server = server;
  }

  @Override
  public SqlServerDatabase database() {
    return server.database();
  }

  public Settings settings() {
    return server.settings();
  }

  /** The connection for the catalog and the lock. It is opened before any other. */
  public ControlConnection control() throws SQLException {
    Connection connection = open();
    String name = Sql.one(connection, ABOUT, this::learn);
    return new ControlConnection(
        this,
        connection,
        new SourceInfo(
            SqlServerDatabase.SQLSERVER, settings().get(SourceSettings.TOPIC_PREFIX), name),
        new ServerClock(connection, CLOCK));
  }

  /** Azure's editions are always current, whatever version they give. */
  private String learn(ResultSet about) throws SQLException {
    String name = about.getString(1);
    allowsSnapshots = about.getInt(2) == 1;
    if (about.getInt(3) <= LAST_BOXED_EDITION
        && Integer.parseInt(about.getString(4).split("\\.", 2)[0]) < VERSION_2016) {
      throw new SQLException(
          "the server is older than SQL Server 2016, which Rowtide needs. Upgrade it");
    }
    return name;
  }

  /** Under snapshot isolation a read takes no row's lock, and waits for none. */
  @Override
  protected Connection newReader() throws SQLException {
    Connection reader = open();
    reader.setNetworkTimeout(Runnable::run, (int) READER_PATIENCE.toMillis());
    if (allowsSnapshots) {
      Sql.execute(reader, "SET TRANSACTION ISOLATION LEVEL SNAPSHOT");
    }
    return reader;
  }

  private Connection open() throws SQLException {
    Connection connection = add(server.opening().open());
    SqlServerDatabase.execute(connection, WAITING);
    return connection;
  }

  /** Each statement of a source is a transaction by itself. */
  @Override
  public void rollBack(Connection connection) {}

  /**
   * Tells this database from others, and from itself before a restore, which keeps its family. It
   * is {@link #UNKNOWN} if the login may not know.
   */
  public static DatabaseIdentity identity(ControlConnection control) throws SQLException {
    String text = identityText(control);
    String family = text.split(" ", 2)[0];
    return text.isEmpty() ? UNKNOWN : DatabaseIdentity.of(text, family, List.of(family));
  }

  private static String identityText(ControlConnection control) throws SQLException {
    try {
      return String.join("", Sql.list(control.connection(), IDENTITY, row -> row.getString(1)));
    } catch (SQLException failure) {
      // Azure SQL Database may lack the view. There a restore makes a database of another name.
      if (!SqlServerCatalogReader.isChanged(failure)) {
        throw failure;
      }
      return String.valueOf(control.origin().database());
    }
  }

  public SqlServerTableRequirements rules(Connection control, TableSelection selection)
      throws SQLException {
    return new SqlServerTableRequirements(
        database(), selection, Sql.one(control, "SELECT USER_NAME()", row -> row.getString(1)));
  }

  public SqlServerReaderLock lock(Connection control) {
    return new SqlServerReaderLock(
        control, settings().get(SourceSettings.TOPIC_PREFIX), settings().connectSetting("name"));
  }
}
