package io.rowtide.source.engine;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.ControlConnection;
import io.rowtide.source.capture.client.JdbcSourceClient;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.catalog.CatalogColumn;
import io.rowtide.source.catalog.CatalogTable;
import io.rowtide.source.catalog.ColumnChoice;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.method.query.QueryEngine;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import io.rowtide.source.read.Select;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Presents any engine to query capture, given the engine's {@link QueryDialect}. */
public final class JdbcQuerySource<C extends CatalogColumn>
    implements QuerySource, JdbcSourceClient {
  private static final Logger log = LoggerFactory.getLogger(JdbcQuerySource.class);

  private final SourceSessions sessions;
  private final QueryDialect<C> dialect;
  private final Settings settings;
  private final TableSelection selection;
  private boolean seesTransactions = true;

  public static <D extends SourceDialect, C extends CatalogColumn> SourceEngine<QuerySource> engine(
      D source, SourceSessions.Client<D, QueryDialect<C>> query) {
    return new QueryEngine(
        source.settings(),
        source.database(),
        () ->
            SourceSessions.open(
                source,
                (same, sessions) -> new JdbcQuerySource<>(sessions, query.of(source, sessions))));
  }

  private JdbcQuerySource(SourceSessions sessions, QueryDialect<C> dialect) {
    this.sessions = sessions;
    this.dialect = dialect;
    settings = sessions.dialect().settings();
    selection = QuerySettings.selection(settings);
  }

  @Override
  public ControlConnection control() {
    return sessions.control();
  }

  @Override
  public Database database() {
    return sessions.database();
  }

  @Override
  public DatabaseIdentity identity() throws SQLException {
    return sessions.dialect().identity(sessions.connection());
  }

  @Override
  public List<QueryTable> tables(Problems problems, boolean validating) throws SQLException {
    return dialect.tables(problems, validating).stream().map(this::polled).toList();
  }

  @Override
  public Optional<QueryTable> query(TableId id, String sql, Problems problems) throws SQLException {
    CustomQuery query = new CustomQuery(id, sql);
    List<C> columns;
    try {
      columns = dialect.columns(query);
    } finally {
      sessions.rollBack(sessions.connection());
    }
    Optional<ColumnChoice> choice =
        selection.chooseQueryColumns(id, CatalogColumn.names(columns), problems);
    return choice.isEmpty()
        ? Optional.empty()
        : dialect.describe(query, columns, choice.get(), problems).map(this::polled);
  }

  private QueryTable polled(QueryDialect.Table table) {
    String filter = settings.get(QuerySettings.WHERE, table.sql().shape().table());
    CatalogTable entry = table.entry();
    return new QueryTable(
        sessions.rows(table.sql(), new Select.Filter(filter, List.of())),
        table.allColumns(),
        entry == null || entry.isView() ? null : entry,
        table.versions());
  }

  @Override
  public Set<String> openTransactions() throws SQLException {
    if (!seesTransactions) {
      return Set.of();
    }
    try {
      String query = dialect.openTransactionsQuery();
      return Set.copyOf(Sql.texts(sessions.connection(), query));
    } catch (SQLException failure) {
      log.info(
          "Open transactions cannot be seen, so one that outlasts lookback.ms arrives at the next comparison. To have it sooner, {}",
          dialect.remedyIfDenied(failure).orElseThrow(() -> failure));
      seesTransactions = false;
      return Set.of();
    }
  }
}
