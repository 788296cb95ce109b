package io.rowtide.source.engine.mysql.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.index.LogCaptureIndexes;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.mysql.MySqlCatalogReader;
import io.rowtide.source.engine.mysql.MySqlReaderLock;
import io.rowtide.source.engine.mysql.MySqlSourceDialect;
import io.rowtide.source.engine.mysql.MySqlTable;
import io.rowtide.source.engine.mysql.binlog.BinlogEndpoint;
import io.rowtide.source.method.log.LogSource;
import java.sql.SQLException;
import java.util.List;

/** MySQL 8.0 and MariaDB 10.11, and later, through the binlog. */
public final class MySqlLogEngine implements SourceEngine<LogSource> {
  static final Setting<Long> SERVER_ID =
      Setting.number("server.id", 0, 0xffff_ffffL)
          .orElse(0)
          .doc(
              "MySQL and MariaDB: the id under which the connector reads the binlog, which no other replica may have. With 0, it is derived from topic.prefix.");

  public static final List<Setting<?>> SETTINGS = List.of(SERVER_ID);

  private final MySqlSourceDialect dialect;

  public MySqlLogEngine(Settings settings) {
    dialect = new MySqlSourceDialect(settings, CaptureKind.LOG);
  }

  @Override
  public Database database() {
    return dialect.database();
  }

  @Override
  public void validate(Problems problems) throws SQLException, InterruptedException {
    Settings settings = dialect.settings();
    BinlogEndpoint endpoint = new BinlogEndpoint(dialect.database());
    try (SourceSessions sessions = new SourceSessions(dialect)) {
      MySqlServerInfo server = MySqlServerInfo.read(sessions);
      if (!server.checkSetup(problems)) {
        return;
      }
      Problems access = new Problems();
      server.checkAccess(endpoint, access);
      problems.addAll(access);
      List<MySqlTable> tables =
          new MySqlCatalogReader(sessions, new TableSelection(settings, CaptureKind.LOG))
              .check(problems, true);
      LogCaptureIndexes.validate(settings, tables, problems);
      if (access.isEmpty()) {
        server.checkFilters(server.status(), tables, problems);
      }
      new MySqlReaderLock(sessions).validate(problems);
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    BinlogEndpoint endpoint = new BinlogEndpoint(dialect.database());
    return SourceSessions.open(
        dialect, (same, sessions) -> new MySqlLogSource(dialect, sessions, endpoint));
  }
}
