package io.rowtide.source.engine.postgres.query;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.PostgresCatalogReader;
import io.rowtide.source.engine.postgres.catalog.PostgresTable;
import io.rowtide.source.engine.postgres.read.Described;
import io.rowtide.source.engine.postgres.read.PostgresSourceDialect;
import io.rowtide.source.engine.postgres.read.RowReader;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
import io.rowtide.source.method.query.QueryEngine;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.ReadableTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Query capture from PostgreSQL. It needs only SELECT. */
public final class PostgresQueryDialect implements QuerySource {
  /** Any role may read the locks, though not when others' transactions began. */
  private static final String OPEN_TRANSACTIONS =
      """
      SELECT l.virtualxid FROM pg_locks l JOIN pg_stat_activity a USING (pid)
      WHERE l.locktype = 'virtualxid' AND l.granted AND a.datname = current_database()
        AND a.usesysid IS NOT NULL AND a.application_name NOT LIKE 'rowtide %'""";

  private final PostgresSourceDialect sessions;
  private final Settings settings;
  private final ControlConnection control;
  private final Connection connection;
  private final TableSelection selection;
  private final PostgresTypeResolver types;
  private final PostgresCatalogReader catalog;
  private final RowReader reader;

  public static SourceEngine<QuerySource> engine(Settings settings) {
    PostgresDatabase database = PostgresSourceDialect.databaseOf(settings);
    return new QueryEngine(
        settings,
        database,
        () -> {
          PostgresSourceDialect sessions = PostgresSourceDialect.poolable(database);
          return sessions.lend(() -> new PostgresQueryDialect(sessions, settings));
        });
  }

  private PostgresQueryDialect(PostgresSourceDialect sessions, Settings settings)
      throws SQLException {
    this.sessions = sessions;
    this.settings = settings;
    control = sessions.control(settings);
    connection = control.connection();
    selection = QuerySettings.selection(settings);
    types = new PostgresTypeResolver(connection);
    catalog = new PostgresCatalogReader(sessions.database(), connection, selection, types);
    reader = new RowReader(sessions);
  }

  @Override
  public ControlConnection control() {
    return control;
  }

  @Override
  public DatabaseIdentity identity() throws SQLException {
    return sessions.identity(connection);
  }

  @Override
  public List<QueryTable> tables(Problems problems, boolean validating) throws SQLException {
    List<PostgresTable> found = catalog.check(problems, validating);
    sessions.requireSameDatabase(connection);
    return found.stream()
        .map(
            table ->
                new QueryTable(
                    rows(table), table.allColumns(), table.isDerived() ? null : new Indexes(table)))
        .toList();
  }

  @Override
  public Optional<QueryTable> query(TableId id, String sql, Problems problems) throws SQLException {
    return CustomQuery.describe(id, sql, connection, reader, selection, types, problems)
        .map(query -> new QueryTable(rows(query), query.allColumns(), null));
  }

  private ReadableTable rows(Described table) {
    return reader.of(table, settings.get(QuerySettings.WHERE, table.shape().table()));
  }

  @Override
  public Set<String> openTransactions() throws SQLException {
    return Set.copyOf(Sql.list(connection, OPEN_TRANSACTIONS, row -> row.getString(1)));
  }

  private final class Indexes implements QueryTable.Indexes {
    private final PostgresTable table;

    Indexes(PostgresTable table) {
      this.table = table;
    }

    @Override
    public boolean beginWith(String column) {
      return table.isIndexed(column);
    }

    @Override
    public boolean areNeeded() {
      return table.isLarge();
    }

    @Override
    public String create(List<String> columns) {
      PostgresDatabase database = sessions.database();
      return "CREATE INDEX %sON %s (%s)"
          .formatted(
              table.isPartitioned() ? "" : "CONCURRENTLY ",
              database.quote(table.shape().table()),
              columns.stream().map(database::quote).collect(joining(", ")));
    }
  }
}
