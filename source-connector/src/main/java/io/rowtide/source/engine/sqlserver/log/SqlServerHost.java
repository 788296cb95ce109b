package io.rowtide.source.engine.sqlserver.log;

import static io.rowtide.core.jdbc.sqlserver.SqlServerDatabase.literal;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Who runs the server. A managed service gives nobody the role of sysadmin, and has its own ways.
 */
enum SqlServerHost {
  /** One's own server, or a managed instance in Azure. */
  SERVER,
  RDS,
  CLOUD_SQL,
  /** It has no Agent, and a scheduler of its own captures every 20 s. */
  AZURE_DATABASE;

  private static final int AZURE_DATABASE_EDITION = 5;

  /** Each service keeps a database or a role of its own on the server. */
  private static final String MARKS =
      "SELECT DB_ID('rdsadmin'), COALESCE(DB_ID('gcloud_cloudsqladmin'), SUSER_ID('CustomerDbRootRole'))";

  static SqlServerHost of(Connection connection) throws SQLException {
    String edition = "SELECT CAST(SERVERPROPERTY('EngineEdition') AS int)";
    if (Sql.one(connection, edition, row -> row.getInt(1)) == AZURE_DATABASE_EDITION) {
      return AZURE_DATABASE;
    }
    return Sql.one(
        connection, MARKS, row -> row.getInt(1) > 0 ? RDS : row.getInt(2) > 0 ? CLOUD_SQL : SERVER);
  }

  /** How to turn change data capture on for a database. */
  String enableCapture(Database database, String name) {
    return switch (this) {
      case SERVER ->
          "As a sysadmin, run: USE %s; EXEC sys.sp_cdc_enable_db;".formatted(database.quote(name));
      case RDS ->
          "As the master user, run: EXEC msdb.dbo.rds_cdc_enable_db %s;".formatted(literal(name));
      case CLOUD_SQL ->
          "As the user sqlserver, run: EXEC msdb.dbo.gcloudsql_cdc_enable_db %s;"
              .formatted(literal(name));
      case AZURE_DATABASE ->
          "It needs a vCore tier, or S3 or higher. As a db_owner of %s, run: EXEC sys.sp_cdc_enable_db;"
              .formatted(database.quote(name));
    };
  }

  /** How to get capture going again, as an order in lower case with no full stop. */
  String startCapture() {
    String start = "as a db_owner, run EXEC sys.sp_cdc_start_job @job_type = N'capture'";
    return switch (this) {
      case SERVER -> "start SQL Server Agent, and " + start;
      case RDS, CLOUD_SQL -> start;
      case AZURE_DATABASE ->
          "give the database more resources, since its scheduler should capture every 20 s. To capture once now, a db_owner can run EXEC sys.sp_cdc_scan";
    };
  }

  /** How to lift the limit on what a statement may write to a captured column. */
  String liftTextLimit() {
    return switch (this) {
      case SERVER, AZURE_DATABASE ->
          "As an administrator, run: EXEC sp_configure 'max text repl size', -1; RECONFIGURE;";
      case RDS -> "Set 'max text repl size (b)' to 2147483647 in the instance's parameter group.";
      case CLOUD_SQL -> "Set the instance's flag 'max text repl size (b)' to 2147483647.";
    };
  }
}
