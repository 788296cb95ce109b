package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.change.TableId;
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

/** One open DuckDB file. */
final class DuckDbDialect implements Dialect {
  /** DuckDB has no limit on a name. This is the ledger's. */
  private static final NamingRules NAMES =
      new NamingRules(
          255,
          Set.of(NamingRules.Rule.CASELESS_COLUMNS, NamingRules.Rule.CASELESS_TABLES),
          Set.of("rowid"));

  private static final Set<String> ROW_FAULTS = Set.of("Constraint", "Conversion", "Out of Range");

  private final Connection connection;
  private final Statements statements;

  DuckDbDialect(Connection connection, Statements statements) {
    this.connection = connection;
    this.statements = statements;
  }

  @Override
  public NamingRules names() {
    return NAMES;
  }

  @Override
  public TypeRules types() {
    return new DuckDbTypes();
  }

  @Override
  public Statements statements() {
    return statements;
  }

  @Override
  public Catalog catalog() {
    return new DuckDbCatalog(connection, statements);
  }

  @Override
  public Requirements requirements() {
    return new DuckDbRequirements(connection);
  }

  @Override
  public Loader loader(Statements sql, TableId mirror, List<Field> fields, String nulReplacement) {
    return new DuckDbLoader(connection, statements, mirror, fields);
  }

  /** A foreign key fails for the order in which tables are written. */
  @Override
  public boolean isFaultOfRows(SQLException failure) {
    return ROW_FAULTS.contains(DuckDbDatabase.category(failure))
        && !DuckDbDatabase.isOfForeignKey(failure);
  }
}
