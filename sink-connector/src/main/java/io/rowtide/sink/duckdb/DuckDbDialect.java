package io.rowtide.sink.duckdb;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.dialect.Catalog;
import io.rowtide.sink.dialect.Dialect;
import io.rowtide.sink.dialect.Names;
import io.rowtide.sink.dialect.Requirements;
import io.rowtide.sink.dialect.Statements;
import io.rowtide.sink.dialect.Types;
import io.rowtide.sink.stage.Field;
import io.rowtide.sink.stage.Loader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** One open DuckDB file. */
final class DuckDbDialect implements Dialect {
  /** DuckDB has no limit on a name. This is the ledger's. */
  private static final Names NAMES =
      new Names(
          255, Set.of(Names.Rule.CASELESS_COLUMNS, Names.Rule.CASELESS_TABLES), Set.of("rowid"));

  private static final Set<String> ROW_FAULTS = Set.of("Constraint", "Conversion", "Out of Range");

  private final Connection connection;
  private final Statements statements;

  DuckDbDialect(Connection connection, Statements statements) {
    this.connection = connection;
    this.statements = statements;
  }

  @Override
  public Names names() {
    return NAMES;
  }

  @Override
  public Types types() {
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
