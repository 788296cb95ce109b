package io.rowtide.source.engine.postgres;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableColumns;
import io.rowtide.source.engine.CustomQuery;
import io.rowtide.source.engine.JdbcQuerySource;
import io.rowtide.source.engine.QueryDialect;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.TableSql;
import io.rowtide.source.engine.postgres.PostgresCatalogTable.Attribute;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.postgresql.jdbc.PgResultSet;

/** Query capture from PostgreSQL. It needs only SELECT. */
public final class PostgresQueryDialect implements QueryDialect<Attribute> {
  /**
   * Any role may read the locks, though not when others' transactions began. A prepared one has no
   * session.
   */
  private static final String OPEN_TRANSACTIONS =
      """
      SELECT l.virtualxid FROM pg_locks l JOIN pg_stat_activity a USING (pid)
      WHERE l.locktype = 'virtualxid' AND l.granted AND a.datname = current_database()
        AND a.usesysid IS NOT NULL AND a.application_name NOT LIKE 'rowtide %%'
      UNION ALL
      SELECT '%s' || transaction FROM pg_prepared_xacts WHERE database = current_database()"""
          .formatted(QuerySource.PREPARED);

  private static final int MODIFIER_HEADER = 4;

  private final PostgresSourceDialect source;
  private final Connection control;

  private final PostgresCatalogReader catalog;

  public static SourceEngine<QuerySource> engine(Settings settings) {
    return JdbcQuerySource.engine(
        new PostgresSourceDialect(settings, CaptureKind.QUERY), PostgresQueryDialect::new);
  }

  private PostgresQueryDialect(PostgresSourceDialect source, SourceSessions sessions)
      throws SQLException {
    this.source = source;
    control = sessions.connection();
    catalog = new PostgresCatalogReader(sessions, QuerySettings.selection(source.settings()));
  }

  @Override
  public List<Table> tables(Problems problems, boolean validating) throws SQLException {
    List<PostgresTable> found = catalog.check(problems, validating);
    source.requireSameDatabase(control);
    return found.stream()
        .map(
            table ->
                new Table(
                    PostgresTableSql.of(source, table),
                    table.allColumns(),
                    table.entry(),
                    Map.of()))
        .toList();
  }

  @Override
  public List<Attribute> columns(CustomQuery query) throws SQLException {
    source.beginAsUser(control);
    return query.columns(control, PostgresQueryDialect::column);
  }

  @Override
  public Optional<Table> describe(
      CustomQuery query, List<Attribute> columns, ColumnChoice choice, Problems problems)
      throws SQLException {
    TableSql sql =
        new PostgresTableSql(
            source,
            PostgresColumns.of(query.id(), columns, choice, catalog.types()),
            query.from(),
            true,
            reader -> columns.equals(query.columns(reader, PostgresQueryDialect::column)));
    List<TableColumns.Entry> all =
        columns.stream()
            .map(column -> new TableColumns.Entry(column.name(), Long.toString(column.type())))
            .toList();
    return Optional.of(
        new Table(sql, new TableColumns(query.id(), "", all, choice.key()), null, Map.of()));
  }

  private static Attribute column(ResultSet result, int column) throws SQLException {
    ResultSetMetaData about = result.getMetaData();
    return Attribute.ofResult(
        about.getColumnLabel(column),
        Integer.toUnsignedLong(result.unwrap(PgResultSet.class).getColumnOID(column)),
        modifier(about, column));
  }

  /**
   * The driver keeps a type's modifier to itself, so the ones that matter are put together again.
   */
  private static int modifier(ResultSetMetaData about, int column) throws SQLException {
    int size = about.getPrecision(column);
    if (size <= 0 || size == Integer.MAX_VALUE) {
      return -1;
    }
    return switch (about.getColumnTypeName(column)) {
      case "numeric" -> MODIFIER_HEADER + (size << 16 | (about.getScale(column) & 0x7ff));
      case "varchar", "bpchar" -> MODIFIER_HEADER + size;
      case "bit", "varbit" -> size;
      default -> -1;
    };
  }

  @Override
  public String openTransactionsQuery() {
    return OPEN_TRANSACTIONS;
  }
}
