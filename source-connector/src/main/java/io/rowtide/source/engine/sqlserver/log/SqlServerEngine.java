package io.rowtide.source.engine.sqlserver.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.Purpose;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.sqlserver.read.Server;
import io.rowtide.source.engine.sqlserver.read.Sessions;
import io.rowtide.source.method.log.LogSource;
import java.sql.Connection;
import java.sql.SQLException;

/** SQL Server 2016 SP1 and later, through the change tables that its capture job fills. */
public record SqlServerEngine(Server server) implements SourceEngine<LogSource> {
  @Override
  public Database database() {
    return server.database();
  }

  @Override
  public void validate(Problems problems) throws SQLException {
    try (Sessions sessions = server.open(opened -> opened)) {
      Connection connection = sessions.control().connection();
      new Setup(
              connection,
              sessions.rules(connection, new TableSelection(server.settings(), Purpose.LOG)))
          .check(problems, true);
      Setup.identity(sessions.control(), problems);
      sessions.lock(connection).check(problems);
      if (problems.isEmpty()) {
        CaptureJob.check(connection, server.settings().get(Retry.TIMEOUT), problems);
      }
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    return server.open(SqlServerSource::new);
  }
}
