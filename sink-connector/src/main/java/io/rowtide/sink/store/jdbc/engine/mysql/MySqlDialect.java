package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.TargetCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One MySQL or MariaDB server: its catalog, and the version, state and privileges that the sink
 * needs. Tables are read by SHOW, which unlike {@code information_schema} never opens another
 * table.
 */
final class MySqlDialect extends Dialect {
  /**
   * NOT NULL, unique and check constraints; a row too large; a value out of range, too long or
   * malformed. A foreign key is not among them: it fails for the order in which tables are written.
   */
  private static final Set<Integer> ROW_FAULTS =
      Set.of(
          1048, 1062, 1586, 3819, 4025, 1118, 1264, 1265, 1292, 1366, 1406, 1416, 3140, 3141, 3157);

  /** No such database, and no such table. */
  static final Set<Integer> MISSING = Set.of(1049, 1146);

  private static final Pattern CLAUSES =
      Pattern.compile("(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?([^\n]*?),?\n");

  private static final Pattern COUNTER = Pattern.compile(" AUTO_INCREMENT=\\d+");

  /** Access denied to a database, a table or a column. */
  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);

  /**
   * Each privilege, and a statement that needs it. Their tables do not exist, so none takes effect,
   * and the server judges as it will later, with roles and wildcards.
   */
  private static final Map<String, String> PROBES =
      new TreeMap<>(
          Map.of(
              "SELECT", "SELECT 1 FROM %1$s",
              "INSERT", "INSERT INTO %1$s VALUES ()",
              "UPDATE", "UPDATE %1$s SET c = 1",
              "DELETE", "DELETE FROM %1$s",
              "ALTER", "ALTER TABLE %1$s ADD c int",
              "CREATE", "CREATE TABLE %2$s LIKE %1$s",
              "CREATE TEMPORARY TABLES", "CREATE TEMPORARY TABLE %2$s LIKE %1$s"));

  private final MySqlServerTraits server;
  private final MySqlWideTables wideTables;

  /** MariaDB's driver sends MariaDB a batch in binary, which it reads in half the time of SQL. */
  private final boolean sendsBatches;

  MySqlDialect(Database database, Connection connection, SqlSyntax syntax, MySqlServerTraits server)
      throws SQLException {
    super(database, connection, syntax, new MySqlTypeRules(server));
    this.server = server;
    sendsBatches =
        server.isMariaDb() && connection.getMetaData().getDriverName().contains("MariaDB");
    wideTables = new MySqlWideTables(connection, sql, server);
    wideTables.leaveStrictMode();
  }

  @Override
  protected Optional<TargetTable> inspect(TableId table) throws SQLException {
    String definition = fingerprint(table);
    if (definition.isEmpty()) {
      return Optional.empty();
    } else if (!definition.startsWith("CREATE TABLE")) {
      throw TargetCatalog.notATable(table);
    }
    String query = "SHOW FULL COLUMNS FROM " + sql.quote(table);
    return Optional.of(
        new TargetTable(
            table, catalog().columns(query, "Field", row -> column(row, definition)), keys(table)));
  }

  @Override
  protected String fingerprint(TableId table) throws SQLException {
    try {
      String definition =
          Sql.one(connection, "SHOW CREATE TABLE " + sql.quote(table), row -> row.getString(2));
      return COUNTER.matcher(definition).replaceAll("");
    } catch (SQLException failure) {
      if (MISSING.contains(failure.getErrorCode())) {
        return "";
      }
      throw failure;
    }
  }

  @Override
  public void lockDefinition(TableId table) throws SQLException {
    if (!Sql.isTrue(connection, "SELECT GET_LOCK(?, @@lock_wait_timeout)", lockOf(table))) {
      throw new SQLException(
          "Another task is altering the table", "HY000", MySqlDatabase.LOCK_TIMEOUT);
    }
  }

  @Override
  public void unlockDefinition(TableId table) throws SQLException {
    Sql.isTrue(connection, "SELECT RELEASE_LOCK(?)", lockOf(table));
  }

  private String lockOf(TableId table) {
    return "rowtide alter " + Digest.hex(24, names().tableIdentity(table.toString()));
  }

  @Override
  public Optional<IndexDialect> indexes() {
    return Optional.of(new MySqlIndexes(connection, sql));
  }

  @Override
  public BulkLoader loader(
      SqlStatements about, TableId mirror, List<LoadField> fields, String nulReplacement) {
    return new MySqlLoader(connection, sql, server, sendsBatches, mirror, fields);
  }

  @Override
  public boolean isFaultOfRows(SQLException failure) {
    return ROW_FAULTS.contains(failure.getErrorCode());
  }

  @Override
  public List<String> serverProblems() throws SQLException {
    if (!server.isSupported()) {
      return List.of("The target is too old. Upgrade it to MySQL 8.0.17, MariaDB 10.11 or later.");
    }
    List<String> lacking = new ArrayList<>();
    if (catalog().isTrue("CONCAT(@@read_only) NOT IN ('0', 'OFF')")) {
      lacking.add(
          "The target is read-only. If it is a replica, connect to its primary. If not, run: SET GLOBAL read_only = OFF;");
    }
    if (catalog().isTrue("@@log_bin AND @@binlog_format = 'STATEMENT'")) {
      lacking.add(
          "The target logs statements, and so refuses writes at READ COMMITTED. Run: SET GLOBAL binlog_format = 'ROW';");
    }
    return lacking;
  }

  @Override
  public List<String> missingPrivileges(String schema) throws SQLException {
    String absent = sql.quote(new TableId(schema, "_rowtide_probe"));
    String unmade = sql.quote(new TableId(schema, "_rowtide_probe_copy"));
    List<String> denied = new ArrayList<>();
    for (Map.Entry<String, String> probe : PROBES.entrySet()) {
      if (isDenied(probe.getValue().formatted(absent, unmade))) {
        denied.add(probe.getKey());
      }
    }
    return denied.isEmpty()
        ? List.of()
        : List.of(grant("keep mirrors", String.join(", ", denied), schema));
  }

  @Override
  public Optional<String> remedy(String schema, SQLException failure) throws SQLException {
    return DENIED.contains(failure.getErrorCode())
        ? Optional.of(grant("stage a full refresh", "DROP", schema))
        : Optional.empty();
  }

  @Override
  public List<Remedy> remediesIfTooWide(TableId mirror, SQLException failure) throws SQLException {
    return MySqlWideTables.isCause(failure)
        ? wideTables.remedies(inspect(mirror), account(), failure)
        : List.of();
  }

  private TargetTable.Column column(ResultSet row, String definition) throws SQLException {
    String collation = row.getString("Collation");
    String type = row.getString("Type") + (collation == null ? "" : " COLLATE " + collation);
    boolean required =
        row.getString("Null").equals("NO")
            && row.getString("Default") == null
            && !row.getString("Extra").matches(".*(auto_increment|GENERATED).*");
    // Only SHOW CREATE TABLE has a default and a comment as MODIFY takes them, on the column's
    // line.
    String start = "\n  " + sql.quote(row.getString("Field")) + " " + row.getString("Type");
    int at = definition.indexOf(start);
    Matcher clauses = CLAUSES.matcher(definition);
    boolean found = at >= 0 && clauses.region(at + start.length(), definition.length()).lookingAt();
    return new TargetTable.Column(type, type, required, Set.of(), found ? clauses.group(1) : "");
  }

  /** An index on a prefix or an expression has no columns here: it is in the way, but of no use. */
  private List<TargetTable.Key> keys(TableId table) throws SQLException {
    Map<String, List<String>> indexes =
        Sql.grouped(
            connection,
            "SHOW INDEX FROM " + sql.quote(table) + " WHERE Non_unique = 0",
            row -> row.getString("Key_name"),
            row ->
                row.getString("Sub_part") == null
                    ? Objects.toString(row.getString("Column_name"), "")
                    : "");
    List<TargetTable.Key> keys = new ArrayList<>();
    indexes.forEach(
        (name, columns) ->
            keys.add(
                new TargetTable.Key(
                    name,
                    columns.contains("") ? Set.of() : Set.copyOf(columns),
                    name.equals("PRIMARY"))));
    return keys;
  }

  private String grant(String purpose, String privileges, String schema) throws SQLException {
    return "The user cannot %s in database %s. Run: GRANT %s ON %s.* TO %s;"
        .formatted(purpose, schema, privileges, sql.quote(schema), account());
  }

  private boolean isDenied(String statement) throws SQLException {
    try {
      Sql.execute(connection, statement);
      return false;
    } catch (SQLException failure) {
      if (String.valueOf(failure.getSQLState()).startsWith("08")) {
        throw failure;
      }
      return DENIED.contains(failure.getErrorCode());
    }
  }

  private String account() throws SQLException {
    String account = Sql.one(connection, "SELECT CURRENT_USER()", row -> row.getString(1));
    int at = account.lastIndexOf('@');
    return sql.quote(account.substring(0, at)) + "@" + sql.quote(account.substring(at + 1));
  }
}
