package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.dialect.Catalog;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Loader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** One PostgreSQL server. */
final class PostgresDialect implements Dialect {
  static final NamingRules NAMES =
      new NamingRules(
          63,
          Set.of(NamingRules.Rule.COUNTS_BYTES),
          Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"));

  /**
   * Two rows for one key; NOT NULL, unique, check and exclusion constraints; a row or key too
   * large. A foreign key is not among them: it fails for the order in which tables are written.
   */
  private static final Set<String> ROW_FAULTS =
      Set.of("21000", "23502", "23505", "23514", "23P01", "54000");

  private static final String DATA_EXCEPTION = "22";

  private final Connection connection;
  private final int version;
  private final Statements statements;
  private final StagingTables staging;

  PostgresDialect(Database database, Connection connection, int version) {
    this.connection = connection;
    this.version = version;
    statements = new PostgresStatements(database, version);
    staging = new StagingTables(connection);
  }

  @Override
  public NamingRules names() {
    return NAMES;
  }

  @Override
  public TypeRules types() {
    return new PostgresTypes(version);
  }

  @Override
  public Statements statements() {
    return statements;
  }

  @Override
  public Catalog catalog() {
    return new PostgresCatalog(connection);
  }

  @Override
  public Requirements requirements() {
    return new PostgresRequirements(connection, statements, version);
  }

  @Override
  public Loader loader(Statements sql, TableId mirror, List<Field> fields, String nulReplacement) {
    return new PostgresLoader(
        connection, statements, staging, mirror, fields, new RowText(fields, nulReplacement));
  }

  /** A staging table has no statistics, and a hash join would read the mirror for each page. */
  @Override
  public void preferLookups() throws SQLException {
    Sql.execute(
        connection,
        "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL enable_nestloop = on; SET LOCAL jit = off");
  }

  @Override
  public boolean isFaultOfRows(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return state.startsWith(DATA_EXCEPTION) || ROW_FAULTS.contains(state);
  }
}
