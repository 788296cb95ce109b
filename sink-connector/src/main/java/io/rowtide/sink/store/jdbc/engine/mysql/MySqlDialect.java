package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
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
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One MySQL or MariaDB server. */
final class MySqlDialect implements Dialect {
  private static final int LONGEST_NAME = 64;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id");

  /**
   * NOT NULL, unique and check constraints; a row too large; a value out of range, too long or
   * malformed. A foreign key is not among them: it fails for the order in which tables are written.
   */
  private static final Set<Integer> ROW_FAULTS =
      Set.of(
          1048, 1062, 1586, 3819, 4025, 1118, 1264, 1265, 1292, 1366, 1406, 1416, 3140, 3141, 3157);

  private final Connection connection;
  private final ServerTraits server;
  private final Statements statements;

  MySqlDialect(Database database, Connection connection, ServerTraits server, boolean demandsKeys) {
    this.connection = connection;
    this.server = server;
    statements = new MySqlStatements(database, server, demandsKeys);
  }

  @Override
  public NamingRules names() {
    Set<NamingRules.Rule> rules = EnumSet.of(NamingRules.Rule.CASELESS_COLUMNS);
    if (server.caselessTables()) {
      rules.add(NamingRules.Rule.CASELESS_TABLES);
    }
    return new NamingRules(LONGEST_NAME, rules, SYSTEM_COLUMNS);
  }

  @Override
  public TypeRules types() {
    return new MySqlTypes(server);
  }

  @Override
  public Statements statements() {
    return statements;
  }

  @Override
  public Catalog catalog() {
    return new MySqlCatalog(connection, statements);
  }

  @Override
  public Requirements requirements() {
    return new MySqlRequirements(connection, statements, server);
  }

  @Override
  public Loader loader(Statements sql, TableId mirror, List<Field> fields, String nulReplacement) {
    return new MySqlLoader(connection, statements, server, mirror, fields);
  }

  /** MySQL's own driver streams only at this size, which MariaDB's refuses. */
  @Override
  public int streamingFetchSize() throws SQLException {
    return connection.getMetaData().getDriverName().contains("MariaDB")
        ? Dialect.super.streamingFetchSize()
        : Integer.MIN_VALUE;
  }

  @Override
  public boolean isFaultOfRows(SQLException failure) {
    return ROW_FAULTS.contains(failure.getErrorCode());
  }
}
