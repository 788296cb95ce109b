package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.sqlserver.read.Sessions;
import io.rowtide.source.engine.sqlserver.read.SqlServerSourceDialect;
import io.rowtide.source.method.log.LogSource;
import java.sql.Connection;
import java.sql.SQLException;

/** SQL Server 2016 SP1 and later, through the change tables that its capture job fills. */
public record SqlServerLogEngine(SqlServerSourceDialect server) implements SourceEngine<LogSource> {
  @Override
  public Database database() {
    return server.database();
  }

  @Override
  public void validate(Problems problems) throws SQLException {
    try (Sessions sessions = server.open(opened -> opened)) {
      Connection connection = sessions.control().connection();
      new SqlServerCdcCatalog(
              connection,
              sessions.rules(connection, new TableSelection(server.settings(), CaptureKind.LOG)))
          .check(problems, true);
      SqlServerCdcCatalog.identity(sessions.control(), problems);
      sessions.lock(connection).check(problems);
      if (problems.isEmpty()) {
        SqlServerCaptureJob.check(connection, server.settings().get(Retry.TIMEOUT), problems);
      }
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    return server.open(SqlServerLogSource::new);
  }
}
