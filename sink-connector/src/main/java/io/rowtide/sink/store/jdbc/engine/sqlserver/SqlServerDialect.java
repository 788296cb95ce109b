package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One database of a SQL Server: its errors, and the version, state and permissions that the sink
 * needs.
 */
final class SqlServerDialect extends Dialect {
  private static final Set<Integer> DUPLICATE_KEY = Set.of(2601, 2627, 8672);
  private static final int KEY_TOO_LONG = 1946;

  /** One number for checks and for foreign keys, which fail for the order of tables. */
  private static final int CONSTRAINT = 547;

  /** NOT NULL; a rule; a row too large; a value out of range, too long or malformed. */
  private static final Set<Integer> BAD_VALUE =
      Set.of(515, 233, 513, 511, 220, 232, 237, 241, 242, 245, 296, 2628, 6522, 8115, 8152, 8169);

  private static final int FIRST_OF_XML = 9400;
  private static final int LAST_OF_XML = 9467;

  /** Its id; zero if none is open, and -1 if a commit would only end a nested one. */
  private static final String TRANSACTION =
      "SELECT CASE @@TRANCOUNT WHEN 0 THEN 0 WHEN 1 THEN CURRENT_TRANSACTION_ID() ELSE -1 END";

  private static final Set<String> SYSTEM_DATABASES = Set.of("master", "model", "msdb", "tempdb");

  /** ALTER on a schema lets a user make, alter and drop its tables, and give their identities. */
  private static final List<String> ON_SCHEMA =
      List.of("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER");

  private static final String UPDATEABILITY =
      "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(128))";

  private final SqlServerTraits server;
  private final SqlServerBulkWriter copy;
  private final SqlServerTableReader tables;

  SqlServerDialect(
      Database database, Connection connection, SqlServerTraits server, SqlServerBulkWriter copy) {
    super(database, connection, SqlServerSyntax.of(database, server), new SqlServerTypeRules());
    this.server = server;
    this.copy = copy;
    tables = new SqlServerTableReader(connection, sql);
  }

  @Override
  protected Optional<TargetTable> inspect(TableId table) throws SQLException {
    return tables.inspect(table, catalog());
  }

  @Override
  protected String fingerprint(TableId table) throws SQLException {
    return tables.fingerprint(table);
  }

  @Override
  public Optional<IndexDialect> indexes() {
    return Optional.of(new SqlServerIndexes(connection, sql));
  }

  @Override
  public BulkLoader loader(
      SqlStatements about, TableId mirror, List<LoadField> fields, String nulReplacement) {
    return new SqlServerLoader(connection, copy, about, mirror, fields);
  }

  @Override
  public boolean isFaultOfRows(SQLException failure) {
    int code = failure.getErrorCode();
    return DUPLICATE_KEY.contains(code)
        || BAD_VALUE.contains(code)
        || code == KEY_TOO_LONG
        || (code >= FIRST_OF_XML && code <= LAST_OF_XML)
        || (code == CONSTRAINT
            && String.valueOf(failure.getMessage())
                .contains("conflicted with the CHECK constraint"));
  }

  @Override
  public Optional<String> remedy(String schema, SQLException failure) {
    if (failure.getErrorCode() == KEY_TOO_LONG) {
      return Optional.of(
          "A key has 900 bytes, or 1,700 if you make it NONCLUSTERED. Text takes half as many if column.types maps it to bytes.");
    }
    return DUPLICATE_KEY.contains(failure.getErrorCode())
            && String.valueOf(failure.getMessage()).startsWith("Violation of PRIMARY KEY")
        ? Optional.of(
            "SQL Server takes keys for one that differ only in trailing spaces, or in trailing zero bytes. With column.types, map such text to bytes, or such bytes to text.")
        : Optional.empty();
  }

  /**
   * In a scope of its own, so that its SET options end with it. T-SQL needs no semicolons, so only
   * the transaction's id shows whether it has committed, or has failed and hidden the error.
   */
  @Override
  public void runHook(Connection session, String statement) throws SQLException {
    long before = transaction();
    SqlServerDatabase.execute(session, "EXEC sys.sp_executesql " + sql.literal(statement));
    long after = transaction();
    if (after < 0) {
      throw new SQLException("it began a transaction, and left that open");
    } else if (before != 0 && after != before) {
      throw new SQLException("it ended the transaction, or an error in it did");
    }
  }

  @Override
  public List<String> serverProblems() throws SQLException {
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
  public List<String> missingPrivileges(String schema) throws SQLException {
    boolean exists = catalog().hasSchema(schema);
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

  private long transaction() throws SQLException {
    return Sql.one(connection, TRANSACTION, row -> row.getLong(1));
  }

  private String lacking(String securable, String kind, List<String> permissions)
      throws SQLException {
    List<String> lacking = new ArrayList<>();
    for (String permission : permissions) {
      if (!catalog().isTrue("HAS_PERMS_BY_NAME(?, ?, ?)", sql.quote(securable), kind, permission)) {
        lacking.add(permission);
      }
    }
    return String.join(", ", lacking);
  }
}
