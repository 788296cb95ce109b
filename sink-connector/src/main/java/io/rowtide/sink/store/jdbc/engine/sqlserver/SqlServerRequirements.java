package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.jdbc.dialect.Catalog;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The version, state and permissions that the sink needs of SQL Server. */
record SqlServerRequirements(
    Connection connection, Statements sql, Catalog catalog, ServerTraits server)
    implements Requirements {
  private static final Set<String> SYSTEM_DATABASES = Set.of("master", "model", "msdb", "tempdb");

  /** ALTER on a schema lets a user make, alter and drop its tables, and give their identities. */
  private static final List<String> ON_SCHEMA =
      List.of("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER");

  private static final String UPDATEABILITY =
      "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(128))";

  @Override
  public List<String> ofServer() throws SQLException {
    if (!server.isSupported()) {
      return List.of(
          "The sink writes to SQL Server 2017 and later, Azure SQL Database and Managed Instance, and the target is none of them.");
    } else if (SYSTEM_DATABASES.contains(server.database())) {
      return List.of(
          "The connection is to the system database %s. Add ;databaseName= and the mirrors' database to the URL."
              .formatted(server.database()));
    } else if (Sql.one(connection, UPDATEABILITY, row -> "READ_ONLY".equals(row.getString(1)))) {
      return List.of(
          "The database is read-only. If it is a replica, connect to its primary. If not, run: ALTER DATABASE %s SET READ_WRITE;"
              .formatted(sql.quote(server.database())));
    }
    return List.of();
  }

  /** Whoever makes a schema owns it, and so needs no permission on it. */
  @Override
  public List<String> ofSchema(String schema) throws SQLException {
    boolean exists = catalog.hasSchema(schema);
    String user = Sql.one(connection, "SELECT USER_NAME()", row -> sql.quote(row.getString(1)));
    List<String> grants = new ArrayList<>();
    String onDatabase =
        lacking(
            server.database(),
            "DATABASE",
            exists ? List.of("CREATE TABLE") : List.of("CREATE TABLE", "CREATE SCHEMA"));
    if (!onDatabase.isEmpty()) {
      grants.add("GRANT %s TO %s;".formatted(onDatabase, user));
    }
    String onSchema = exists ? lacking(schema, "SCHEMA", ON_SCHEMA) : "";
    if (!onSchema.isEmpty()) {
      grants.add("GRANT %s ON SCHEMA::%s TO %s;".formatted(onSchema, sql.quote(schema), user));
    }
    return grants.isEmpty()
        ? List.of()
        : List.of(
            "The user cannot keep mirrors in schema %s. Run: %s"
                .formatted(schema, String.join(" ", grants)));
  }

  /** The permissions on the schema cover it. */
  @Override
  public List<String> ofLedger(TableId table) {
    return List.of();
  }

  private String lacking(String securable, String kind, List<String> permissions)
      throws SQLException {
    List<String> lacking = new ArrayList<>();
    for (String permission : permissions) {
      if (!Sql.one(
          connection,
          "SELECT HAS_PERMS_BY_NAME(?, ?, ?)",
          row -> row.getBoolean(1),
          sql.quote(securable),
          kind,
          permission)) {
        lacking.add(permission);
      }
    }
    return String.join(", ", lacking);
  }
}
