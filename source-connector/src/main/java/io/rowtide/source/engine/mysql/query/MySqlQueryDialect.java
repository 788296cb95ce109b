package io.rowtide.source.engine.mysql.query;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.DatabaseIdentity;
import io.rowtide.source.capture.task.ControlConnection;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.mysql.catalog.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.read.Described;
import io.rowtide.source.engine.mysql.read.MySqlServerIdentity;
import io.rowtide.source.engine.mysql.read.MySqlSourceDialect;
import io.rowtide.source.engine.mysql.read.RowReader;
import io.rowtide.source.method.query.QueryEngine;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.method.query.QuerySource;
import io.rowtide.source.method.query.QueryTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Query capture from MySQL and MariaDB. It needs only SELECT, and does better with PROCESS. */
public final class MySqlQueryDialect implements QuerySource {
  private static final Logger log = LoggerFactory.getLogger(MySqlQueryDialect.class);

  /** A transaction's own id changes at its first write. */
  private static final String OPEN_TRANSACTIONS =
      "SELECT CONCAT(trx_mysql_thread_id, ' ', trx_started) FROM information_schema.INNODB_TRX WHERE trx_is_read_only = 0";

  private final MySqlSourceDialect sessions;
  private final Settings settings;
  private final MySqlDatabase database;
  private final ControlConnection control;
  private final Connection connection;
  private final TableSelection selection;
  private final MySqlCatalogReader catalogs;
  private final RowReader reader;
  private boolean seesTransactions = true;

  public static SourceEngine<QuerySource> engine(Settings settings) {
    MySqlDatabase database = new MySqlDatabase(Login.of(settings));
    return new QueryEngine(
        settings,
        database,
        () -> {
          MySqlSourceDialect sessions = new MySqlSourceDialect(database, settings);
          return sessions.lend(() -> new MySqlQueryDialect(sessions, settings));
        });
  }

  private MySqlQueryDialect(MySqlSourceDialect sessions, Settings settings) throws SQLException {
    this.sessions = sessions;
    this.settings = settings;
    database = sessions.database();
    connection = sessions.patientControl();
    control = sessions.describe(connection);
    selection = QuerySettings.selection(settings);
    catalogs = sessions.catalogs(connection, selection);
    reader = new RowReader(sessions);
  }

  @Override
  public ControlConnection control() {
    return control;
  }

  @Override
  public DatabaseIdentity identity() throws SQLException {
    return MySqlServerIdentity.read(control);
  }

  @Override
  public List<QueryTable> tables(Problems problems, boolean validating) throws SQLException {
    return catalogs.check(problems, validating).stream()
        .map(
            table ->
                new QueryTable(
                    reader.of(Described.of(database, table, filter(table.shape().table()))),
                    table.allColumns(),
                    catalogs.isView(table.shape().table())
                        ? null
                        : new Indexes(table.shape().table())))
        .toList();
  }

  @Override
  public Optional<QueryTable> query(TableId id, String sql, Problems problems) throws SQLException {
    return new CustomQuery(database, origin().engine(), sql)
        .describe(id, filter(id), connection, selection, problems)
        .map(query -> new QueryTable(reader.of(query), query.table().allColumns(), null));
  }

  private String filter(TableId table) {
    return settings.get(QuerySettings.WHERE, table);
  }

  @Override
  public Set<String> openTransactions() throws SQLException {
    try {
      return seesTransactions
          ? Set.copyOf(Sql.list(connection, OPEN_TRANSACTIONS, row -> row.getString(1)))
          : Set.of();
    } catch (SQLException failure) {
      if (!MySqlCatalogReader.lacksPrivilege(failure)) {
        throw failure;
      }
      seesTransactions = false;
      log.info(
          "Open transactions cannot be seen, so one that outlasts lookback.ms arrives at the next comparison. To have it sooner, run: GRANT PROCESS ON *.* TO {};",
          sessions.account(connection));
      return Set.of();
    }
  }

  private final class Indexes implements QueryTable.Indexes {
    private final TableId table;

    Indexes(TableId table) {
      this.table = table;
    }

    @Override
    public boolean beginWith(String column) {
      return catalogs.isIndexed(table, column);
    }

    @Override
    public boolean areNeeded() throws SQLException {
      return catalogs.isLarge(table);
    }

    /** InnoDB ends every index with the primary key. */
    @Override
    public String create(List<String> columns) {
      return "CREATE INDEX rowtide_cursor ON %s (%s)"
          .formatted(database.quote(table), database.quote(columns.get(0)));
    }
  }
}
