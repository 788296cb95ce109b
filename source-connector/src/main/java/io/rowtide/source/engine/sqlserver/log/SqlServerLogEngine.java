package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.sqlserver.SqlServerReaderLock;
import io.rowtide.source.engine.sqlserver.SqlServerSourceDialect;
import io.rowtide.source.method.log.LogSource;
import java.sql.Connection;
import java.sql.SQLException;

/** SQL Server 2016 SP1 and later, through the change tables that its capture job fills. */
public record SqlServerLogEngine(SqlServerSourceDialect dialect)
    implements SourceEngine<LogSource> {
  @Override
  public Database database() {
    return dialect.database();
  }

  @Override
  public void validate(Problems problems) throws SQLException {
    try (SourceSessions sessions = new SourceSessions(dialect)) {
      Connection connection = sessions.connection();
      SqlServerCdcCatalog catalog = SqlServerCdcCatalog.of(sessions, dialect.settings());
      catalog.check(problems, true);
      catalog.identity(dialect, problems);
      new SqlServerReaderLock(sessions).validate(problems);
      if (problems.isEmpty()) {
        SqlServerCaptureJob.check(connection, dialect.settings().get(Retry.TIMEOUT), problems);
      }
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    return SourceSessions.open(dialect, SqlServerLogSource::new);
  }
}
