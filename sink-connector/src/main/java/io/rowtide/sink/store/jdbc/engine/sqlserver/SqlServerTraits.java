package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * What varies between servers and databases.
 *
 * @param version the major one: 14 is SQL Server 2017
 * @param level the database's compatibility level
 * @param caseless whether its names ignore case
 */
record SqlServerTraits(int version, int edition, String database, int level, boolean caseless) {
  private static final int OLDEST = 14;
  private static final int FIRST_WITH_UTF8 = 15;
  private static final int AZURE_DATABASE = 5;
  private static final int AZURE_INSTANCE = 8;
  private static final int ENTERPRISE = 3;
  private static final int EXPRESS = 4;
  private static final int STANDARD = 2;

  private static final String QUERY =
      """
      SELECT CAST(SERVERPROPERTY('EngineEdition') AS int), name,
        compatibility_level, CASE WHEN OBJECT_ID(N'SYS.OBJECTS') IS NULL THEN 0 ELSE 1 END
      FROM sys.databases WHERE name = DB_NAME()""";

  static SqlServerTraits behind(Connection connection) throws SQLException {
    int version = connection.getMetaData().getDatabaseMajorVersion();
    return Sql.one(
        connection,
        QUERY,
        row ->
            new SqlServerTraits(
                version, row.getInt(1), row.getString(2), row.getInt(3), row.getBoolean(4)));
  }

  /** Azure's are always current, and yet report version 12. */
  boolean isSupported() {
    return isAzure()
        || (version >= OLDEST
            && (edition == STANDARD || edition == ENTERPRISE || edition == EXPRESS));
  }

  boolean hasUtf8() {
    return isAzure() || version >= FIRST_WITH_UTF8;
  }

  private boolean isAzure() {
    return edition == AZURE_DATABASE || edition == AZURE_INSTANCE;
  }
}
