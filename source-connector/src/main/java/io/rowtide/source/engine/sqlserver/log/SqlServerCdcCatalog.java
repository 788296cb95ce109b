package io.rowtide.source.engine.sqlserver.log;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.SourceTable;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.CatalogRows;
import io.rowtide.source.engine.SourceDialect;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.sqlserver.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.engine.sqlserver.SqlServerTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Whether a database has change data capture, and the user may read it. */
record SqlServerCdcCatalog(Connection connection, SqlServerCatalogReader catalog) {
  private static final String STATE =
      """
      SELECT d.name, d.is_cdc_enabled, CAST(SERVERPROPERTY('EngineEdition') AS int),
        CAST(DATABASEPROPERTYEX(d.name, 'Updateability') AS nvarchar(128)),
        HAS_PERMS_BY_NAME('cdc', 'SCHEMA', 'SELECT'),
        HAS_PERMS_BY_NAME(QUOTENAME(d.name), 'DATABASE', 'VIEW DATABASE STATE'),
        HAS_PERMS_BY_NAME(QUOTENAME(d.name), 'DATABASE', 'VIEW DEFINITION')
      FROM sys.databases d WHERE d.name = DB_NAME()""";
  private static final int EXPRESS = 4;

  private record State(
      String name,
      boolean enabled,
      int edition,
      String access,
      boolean readsChanges,
      boolean seesScans,
      boolean seesDefinitions) {}

  static SqlServerCdcCatalog of(SourceSessions sessions, Settings settings) throws SQLException {
    TableSelection selection = new TableSelection(settings, CaptureKind.LOG);
    return new SqlServerCdcCatalog(
        sessions.connection(), new SqlServerCatalogReader(sessions, selection));
  }

  /** After a restore that went unnoticed, the log would be read on from the wrong place. */
  DatabaseIdentity identity(SourceDialect dialect, Problems problems) throws SQLException {
    DatabaseIdentity identity = dialect.identity(connection);
    if (identity.equals(SqlServerSourceDialect.UNKNOWN)) {
      problems.add(
          Login.USER,
          "The login cannot see its database in sys.database_recovery_status, so a restore would go unnoticed. In master, grant it VIEW ANY DATABASE.");
    }
    return identity;
  }

  /**
   * The tables that can be captured, of which those with a key are tracked by capture instances.
   * When validating, names that match nothing are problems too.
   */
  List<SourceTable> check(Problems problems, boolean validating) throws SQLException {
    State state = Sql.one(connection, STATE, CatalogRows.as(State.class));
    Optional<String> unfit = unfit(state);
    if (unfit.isPresent()) {
      problems.add(Login.URL, unfit.get());
      return List.of();
    }
    checkRights(state, problems);
    List<SqlServerTable> tables = catalog.check(problems, validating);
    if (state.enabled() && !state.readsChanges()) {
      return List.of();
    }
    Map<Integer, List<SqlServerCaptureInstance>> instances =
        state.enabled()
            ? SqlServerCaptureInstance.ofTables(
                connection,
                tables.stream().map(SqlServerTable::objectId).collect(Collectors.toSet()))
            : Map.of();
    String textLimit =
        tables.stream().anyMatch(SqlServerTextLimit::appliesTo)
            ? SqlServerTextLimit.warning(connection).orElse("")
            : "";
    List<SourceTable> found = new ArrayList<>();
    for (SqlServerTable table : tables) {
      if (table.isKeyless()) {
        found.add(table);
      } else {
        SqlServerInstanceRequirements.check(
                table, instances.getOrDefault(table.objectId(), List.of()), textLimit, problems)
            .ifPresent(found::add);
      }
    }
    return found;
  }

  private static Optional<String> unfit(State state) {
    if (state.name().equals("master")) {
      return Optional.of(
          "connection.url leads to the database master. Add ;databaseName= and the name of the one to capture.");
    } else if (state.edition() == EXPRESS) {
      return Optional.of(
          "SQL Server Express has no change data capture. Use query or trigger capture.");
    } else if (!state.access().equals("READ_WRITE")) {
      return Optional.of(
          "The database is read-only, so the progress of its capture job cannot be seen. Point connection.url at the primary.");
    }
    return Optional.empty();
  }

  private void checkRights(State state, Problems problems) throws SQLException {
    Database database = catalog.requirements().database();
    String user = catalog.requirements().user();
    if (!state.enabled()) {
      problems.add(
          Login.URL,
          "Change data capture is off for this database. "
              + SqlServerHost.of(connection).enableCapture(database, state.name()));
    }
    List<String> missing = new ArrayList<>();
    // The schema does not exist until capture is on, and a db_owner needs no grant on it.
    if (!state.readsChanges() && !user.equals("dbo")) {
      missing.add("SELECT ON SCHEMA::cdc");
    }
    if (!state.seesScans()) {
      missing.add("VIEW DATABASE STATE");
    }
    if (!state.seesDefinitions()) {
      missing.add("VIEW DEFINITION");
    }
    if (!missing.isEmpty()) {
      problems.add(
          Login.USER,
          "The user must read the change tables, the capture job's progress and the security policies. Once capture is on, run: "
              + missing.stream()
                  .map(right -> "GRANT %s TO %s;".formatted(right, database.quote(user)))
                  .collect(joining(" ")));
    }
  }
}
