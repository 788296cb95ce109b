package io.rowtide.source.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.BlockerSearch;
import io.rowtide.source.capture.client.SourceConnections;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.engine.SourceDialect;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** How a source connects to SQL Server. */
public final class SqlServerSourceDialect implements SourceDialect {
  /** In a deadlock it is never the application that gives way. */
  public static final String WAITING = "SET DEADLOCK_PRIORITY LOW; SET LOCK_TIMEOUT 2000;";

  public static final DatabaseIdentity UNKNOWN = DatabaseIdentity.of("", "", List.of());

  private static final String ABOUT =
      """
      SELECT d.name, d.snapshot_isolation_state, CAST(SERVERPROPERTY('EngineEdition') AS int),
        CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128))
      FROM sys.databases d WHERE d.name = DB_NAME()""";

  /** Every restore, and every failover that loses commits, begins a new fork. */
  private static final String IDENTITY =
      "SELECT CONCAT(r.family_guid, ' ', r.recovery_fork_guid) FROM sys.database_recovery_status r WHERE r.database_id = DB_ID()";

  private static final int LAST_BOXED_EDITION = 4;
  private static final int VERSION_2016 = 13;

  /** Of the heap or the clustered index. */
  private static final String ROW_ESTIMATE =
      """
      SELECT SUM(p.rows) FROM sys.partitions p JOIN sys.objects o ON o.object_id = p.object_id
      WHERE p.index_id IN (0, 1) AND SCHEMA_NAME(o.schema_id) = ? AND o.name = ?""";

  private final Settings settings;
  private final SqlServerDatabase database;
  private final SourceConnections.Opening<Connection> opening;
  private String databaseName = "";
  private boolean allowsSnapshots;

  public SqlServerSourceDialect(
      Settings settings,
      SqlServerDatabase database,
      SourceConnections.Opening<Connection> opening) {
    this.settings = settings;
    this.database = database;
    this.opening = opening;
  }

  public static SqlServerSourceDialect of(Settings settings) {
    SqlServerDatabase database = new SqlServerDatabase(Login.of(settings));
    return new SqlServerSourceDialect(settings, database, database::connect);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public SqlServerDatabase database() {
    return database;
  }

  @Override
  public Connection connect() throws SQLException {
    return opening.open();
  }

  @Override
  public void prepareControl(Connection control) throws SQLException {
    SqlServerDatabase.execute(control, WAITING);
    databaseName = Sql.one(control, ABOUT, this::readAbout);
  }

  /** Azure's editions are always current, whatever version they give. */
  private String readAbout(ResultSet about) throws SQLException {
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
  public void prepareReader(Connection reader) throws SQLException {
    SqlServerDatabase.execute(reader, WAITING);
    if (allowsSnapshots) {
      Sql.execute(reader, "SET TRANSACTION ISOLATION LEVEL SNAPSHOT");
    }
  }

  /** Each statement of a source is a transaction by itself. */
  @Override
  public void rollBack(Connection connection) {}

  @Override
  public SourceInfo origin(Connection control, String topicPrefix) {
    return new SourceInfo(SqlServerDatabase.SQLSERVER, topicPrefix, databaseName);
  }

  @Override
  public String clockQuery() {
    return "SELECT DATEDIFF_BIG(microsecond, CAST('1970-01-01' AS datetime2), SYSUTCDATETIME())";
  }

  /**
   * Tells this database from others, and from itself before a restore, which keeps its family. It
   * is {@link #UNKNOWN} if the login may not know.
   */
  @Override
  public DatabaseIdentity identity(Connection control) throws SQLException {
    String text;
    try {
      text = String.join("", Sql.texts(control, IDENTITY));
    } catch (SQLException failure) {
      // Azure SQL Database may lack the view. There a restore makes a database of another name.
      if (!database.isMissing(failure)) {
        throw failure;
      }
      text = databaseName;
    }
    String family = text.split(" ", 2)[0];
    return text.isEmpty() ? UNKNOWN : DatabaseIdentity.of(text, family, List.of(family));
  }

  @Override
  public long estimateRows(Connection control, TableId table) throws SQLException {
    return Sql.one(control, ROW_ESTIMATE, row -> row.getLong(1), table.schema(), table.name());
  }

  @Override
  public BlockerSearch blockers(Connection reader, Wait wait) throws SQLException {
    return SqlServerBlockers.search(reader, wait);
  }
}
