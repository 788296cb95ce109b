package io.rowtide.source.engine.sqlserver.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogReader;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerCatalogTable;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerColumn;
import io.rowtide.source.engine.sqlserver.catalog.SqlServerTableRequirements;
import io.rowtide.source.engine.sqlserver.read.Described;
import io.rowtide.source.engine.sqlserver.read.RowReader;
import io.rowtide.source.engine.sqlserver.read.Sessions;
import io.rowtide.source.engine.sqlserver.read.SqlServerSourceDialect;
import io.rowtide.source.method.query.QueryEngine;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.Select;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Query capture from SQL Server. It needs only SELECT, and does better with VIEW SERVER STATE. */
public final class SqlServerQueryDialect implements QuerySource {
  private static final Logger log = LoggerFactory.getLogger(SqlServerQueryDialect.class);

  private static final String OPEN_TRANSACTIONS =
      """
      SELECT d.transaction_id FROM sys.dm_tran_database_transactions d
      WHERE d.database_id = DB_ID() AND d.database_transaction_type = 1""";
  private static final Set<Integer> DENIED = Set.of(262, 297, 300, 371);

  private final Settings settings;
  private final SqlServerDatabase database;
  private final ControlConnection control;
  private final Connection connection;
  private final SqlServerTableRequirements rules;
  private final SqlServerCatalogReader catalogs;
  private final RowReader reader;
  private boolean seesTransactions = true;

  public static SourceEngine<QuerySource> engine(SqlServerSourceDialect server) {
    return new QueryEngine(
        server.settings(), server.database(), () -> server.open(SqlServerQueryDialect::new));
  }

  private SqlServerQueryDialect(Sessions sessions) throws SQLException {
    settings = sessions.settings();
    database = sessions.database();
    control = sessions.control();
    connection = control.connection();
    rules = sessions.rules(connection, QuerySettings.selection(settings));
    catalogs = new SqlServerCatalogReader(connection, rules);
    reader = new RowReader(sessions);
  }

  @Override
  public ControlConnection control() {
    return control;
  }

  @Override
  public DatabaseIdentity identity() throws SQLException {
    return Sessions.identity(control);
  }

  @Override
  public List<QueryTable> tables(Problems problems, boolean validating) throws SQLException {
    return catalogs.check(problems, validating).stream()
        .map(
            table ->
                polled(
                    Described.of(
                        database,
                        connection,
                        table,
                        settings.get(QuerySettings.WHERE, table.entry().id())),
                    table.allColumns(),
                    table.entry().listed().isView() ? null : new Indexes(catalogs, table.entry())))
        .toList();
  }

  @Override
  public Optional<QueryTable> query(TableId id, String sql, Problems problems) throws SQLException {
    String from = Select.enclose(sql);
    // Describing only says that a query is wrong. Running it says why.
    Sql.list(connection, "SELECT TOP (0) * FROM " + from + " t", row -> true);
    List<SqlServerColumn> all = SqlServerColumn.ofQuery(connection, "SELECT * FROM " + from + " t");
    if (all.isEmpty()) {
      throw new SQLException("the server cannot say what columns it has. Put the query in a view");
    }
    List<String> names = all.stream().map(SqlServerColumn::name).toList();
    return rules
        .selection()
        .judgeQuery(id, names, problems)
        .flatMap(
            choice ->
                rules
                    .readable(id, all, choice, true, problems)
                    .map(
                        columns ->
                            new Described(
                                SqlServerColumn.shape(id, columns, choice.key()),
                                columns,
                                List.of(),
                                from,
                                new Described.Filter(
                                    settings.get(QuerySettings.WHERE, id), List.of()),
                                Described.hasColumns(connection, from, all))))
        .map(query -> polled(query, TableColumns.named(id, names, query.shape().keyNames()), null));
  }

  private QueryTable polled(
      Described table, TableColumns allColumns, QueryTable.@Nullable Indexes indexes) {
    return new QueryTable(
        reader.of(table),
        allColumns,
        indexes,
        table.columns().stream()
            .filter(column -> column.type().isRowVersion())
            .collect(Collectors.toMap(SqlServerColumn::name, column -> this::oldestOpenVersion)));
  }

  private long oldestOpenVersion() throws SQLException {
    return Sql.one(
        connection,
        "SELECT MIN_ACTIVE_ROWVERSION()",
        row -> ByteBuffer.wrap(row.getBytes(1)).getLong());
  }

  @Override
  public Set<String> openTransactions() throws SQLException {
    try {
      return seesTransactions
          ? Set.copyOf(Sql.list(connection, OPEN_TRANSACTIONS, row -> row.getString(1)))
          : Set.of();
    } catch (SQLException failure) {
      if (!DENIED.contains(failure.getErrorCode())) {
        throw failure;
      }
      seesTransactions = false;
      log.info(
          "Open transactions cannot be seen, so one that outlasts lookback.ms arrives at the next comparison. To have it sooner, use a rowversion as the cursor, or grant the login VIEW SERVER STATE.");
      return Set.of();
    }
  }

  private record Indexes(SqlServerCatalogReader catalogs, SqlServerCatalogTable table)
      implements QueryTable.Indexes {
    @Override
    public boolean beginWith(String column) {
      return table.indexes().order(List.of(column));
    }

    @Override
    public boolean areNeeded() {
      return table.isLarge();
    }

    @Override
    public String create(List<String> columns) {
      return catalogs.createIndex("rowtide_cursor", table.id(), columns);
    }
  }
}
