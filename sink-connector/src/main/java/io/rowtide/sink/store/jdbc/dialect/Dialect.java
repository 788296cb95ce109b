package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One server, as one connection sees it. An engine describes its SQL in a {@link SqlSyntax} and its
 * types in {@link TypeRules}. It overrides here only what no such description can say, and the
 * final methods derive the rest.
 */
public abstract class Dialect {
  protected final Connection connection;
  protected final SqlStatements sql;
  private final TypeRules types;

  protected Dialect(Database database, Connection connection, SqlSyntax syntax, TypeRules types) {
    this.connection = connection;
    this.types = types;
    sql = new SqlStatements(database, syntax);
  }

  /**
   * A table's columns and unique keys, if it exists. {@link TargetCatalog} has helpers for this.
   */
  protected abstract Optional<TargetTable> inspect(TableId table) throws SQLException;

  /** Whether a write failed for the values of its rows, so that other rows could succeed. */
  public abstract boolean isFaultOfRows(SQLException failure);

  /**
   * Text that changes when the table's columns or keys do, and is empty if there is no such table.
   * Every transaction asks, so its cost must not grow with the number of tables.
   */
  protected String fingerprint(TableId table) throws SQLException {
    return inspect(table).map(TargetTable::toString).orElse("");
  }

  /** The bulk path for some fields of a table. An empty replacement leaves a NUL an error. */
  public BulkLoader loader(
      SqlStatements about, TableId mirror, List<LoadField> fields, String nulReplacement) {
    return new JdbcBatchLoader(
        connection, about, mirror, fields.stream().map(StagedColumn::plain).toList());
  }

  /**
   * Whether so many rows of a table are now replaced faster by deleting and loading them than by an
   * upsert, with nothing in the database to tell the two apart.
   */
  public boolean prefersReloading(TableId table, int rows) throws SQLException {
    return false;
  }

  /** What is wrong with the server's version or state, each with its fix. */
  public List<String> serverProblems() throws SQLException {
    return List.of();
  }

  /**
   * What the user lacks to keep mirrors in a schema, which may not exist yet, each with its fix.
   */
  public List<String> missingPrivileges(String schema) throws SQLException {
    return List.of();
  }

  /** The fix for rows that were refused, or a DROP TABLE that was, if the engine knows one. */
  public Optional<String> remedy(String schema, SQLException failure) throws SQLException {
    return Optional.empty();
  }

  /** What would help, if DDL or a write failed because the table is too wide for the engine. */
  public List<Remedy> remediesIfTooWide(TableId mirror, SQLException failure) throws SQLException {
    return List.of();
  }

  /** Empty if the sink makes no indexes on this engine. */
  public Optional<IndexDialect> indexes() {
    return Optional.empty();
  }

  /** The user's objects that a plan would fail on, break or lose, in words. */
  public List<String> obstacles(AlterationPlan plan) throws SQLException {
    return catalog().objects(SqlTemplate.OBSTACLES, plan);
  }

  /** A plan's statements, among any that keep what the user has added to the table. */
  public List<String> preserving(AlterationPlan plan, List<String> statements) throws SQLException {
    return statements;
  }

  /** Waits until no other task is altering a table, and keeps them from it until it is unlocked. */
  public void lockDefinition(TableId table) throws SQLException {
    Map<String, String> parts = Map.of("table", sql.quote(table));
    for (String statement : sql.all(SqlTemplate.LOCK_DEFINITION, "", parts::get)) {
      Sql.execute(connection, statement);
    }
  }

  /** For an engine whose lock must outlast the transaction, since its DDL commits. */
  public void unlockDefinition(TableId table) throws SQLException {}

  /** Runs one statement of a user's. */
  public void runHook(Connection session, String statement) throws SQLException {
    Sql.execute(session, statement);
  }

  public final NamingRules names() {
    return sql.syntax.names();
  }

  public final TypeRules types() {
    return types;
  }

  public final TargetCatalog catalog() {
    return new TargetCatalog(this);
  }

  public final TargetPrivileges privileges() {
    return new TargetPrivileges(this);
  }

  /** The schema that a mirror's name has, or else the connection's current one. */
  public final Optional<String> schemaOf(String named) throws SQLException {
    return named.isEmpty() ? catalog().currentSchema() : Optional.of(names().fit(named));
  }

  /** The fetch size at which the driver does not hold a whole result. */
  public final int streamingFetchSize() {
    return sql.syntax.fetchSize();
  }

  /** Makes this transaction's joins look each staged row up, or else scan the mirror's rows. */
  public final void preferJoins(boolean byLookup) throws SQLException {
    SqlTemplate hint = byLookup ? SqlTemplate.PREFER_LOOKUPS : SqlTemplate.PREFER_SCANS;
    for (String statement : sql.syntax.texts(hint, "")) {
      Sql.execute(connection, statement);
    }
  }
}
