package io.rowtide.source.engine.sqlserver;

import static java.util.stream.Collectors.toMap;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.client.Wait;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.engine.CustomQuery;
import io.rowtide.source.engine.JdbcQuerySource;
import io.rowtide.source.engine.QueryDialect;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Query capture from SQL Server. It needs only SELECT, and does better with VIEW SERVER STATE. */
public final class SqlServerQueryDialect implements QueryDialect<SqlServerColumn> {
  private static final String OPEN_TRANSACTIONS =
      """
      SELECT d.transaction_id FROM sys.dm_tran_database_transactions d
      WHERE d.database_id = DB_ID() AND d.database_transaction_type = 1""";

  private static final Set<Integer> DENIED = Set.of(262, 297, 300, 371);

  private final SourceSessions sessions;
  private final Connection control;
  private final SqlServerCatalogReader catalog;
  private long lastOldestVersion;

  public static SourceEngine<QuerySource> engine(SqlServerSourceDialect source) {
    return JdbcQuerySource.engine(source, SqlServerQueryDialect::new);
  }

  private SqlServerQueryDialect(SqlServerSourceDialect source, SourceSessions sessions)
      throws SQLException {
    this.sessions = sessions;
    control = sessions.connection();
    catalog = new SqlServerCatalogReader(sessions, QuerySettings.selection(source.settings()));
  }

  @Override
  public List<Table> tables(Problems problems, boolean validating) throws SQLException {
    return catalog.check(problems, validating).stream()
        .map(
            table ->
                new Table(
                    SqlServerTableSql.of(sessions, table),
                    table.allColumns(),
                    table.entry(),
                    versions(table.columns())))
        .toList();
  }

  @Override
  public List<SqlServerColumn> columns(CustomQuery query) throws SQLException {
    // Describing only says that a query is wrong. Running it says why.
    Sql.list(control, "SELECT TOP (0) * FROM " + query.from() + " t", row -> true);
    List<SqlServerColumn> all =
        SqlServerColumn.ofQuery(control, "SELECT * FROM " + query.from() + " t");
    if (all.isEmpty()) {
      throw new SQLException("the server cannot say what columns it has. Put the query in a view");
    }
    return all;
  }

  @Override
  public Optional<Table> describe(
      CustomQuery query, List<SqlServerColumn> all, ColumnChoice choice, Problems problems) {
    List<SqlServerColumn> kept = choice.keptOf(all);
    if (!catalog.requirements().areReadable(query.id(), kept, true, problems)) {
      return Optional.empty();
    }
    TableSql sql =
        new SqlServerTableSql(
            sessions,
            SqlServerColumn.shape(query.id(), kept, choice.key()),
            kept,
            List.of(),
            query.from(),
            SqlServerTableSql.hasColumns(query.from(), all));
    TableColumns named = TableColumns.named(query.id(), CatalogColumn.names(all), choice.key());
    return Optional.of(new Table(sql, named, null, versions(kept)));
  }

  private Map<String, QueryTable.Versions> versions(List<SqlServerColumn> columns) {
    return columns.stream()
        .filter(column -> column.type().isRowVersion())
        .collect(toMap(SqlServerColumn::name, column -> this::versionBounds));
  }

  /** Polls stop at this version, so the later ones wait for the transaction that has it. */
  private QueryTable.VersionBounds versionBounds() throws SQLException {
    List<Long> versions =
        Sql.one(
            control,
            "SELECT MIN_ACTIVE_ROWVERSION(), @@DBTS",
            row ->
                List.of(
                    ByteBuffer.wrap(row.getBytes(1)).getLong(),
                    ByteBuffer.wrap(row.getBytes(2)).getLong()));
    long oldest = versions.get(0);
    if (oldest == lastOldestVersion && oldest < versions.get(1)) {
      sessions
          .waits()
          .note(
              Wait.forWriters(
                  "Polls wait for an open transaction that has written a rowversion, and read no later version until it ends."));
    } else {
      sessions.waits().end(Wait.Subject.WRITERS, null);
    }
    lastOldestVersion = oldest;
    return new QueryTable.VersionBounds(oldest, versions.get(1));
  }

  @Override
  public String openTransactionsQuery() {
    return OPEN_TRANSACTIONS;
  }

  @Override
  public Optional<String> remedyIfDenied(SQLException failure) {
    return DENIED.contains(failure.getErrorCode())
        ? Optional.of("use a rowversion as the cursor, or grant the login VIEW SERVER STATE.")
        : Optional.empty();
  }
}
