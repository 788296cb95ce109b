package io.rowtide.source.engine.sqlserver.read;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.task.SourceConnections;
import java.sql.Connection;
import java.sql.SQLException;

/** A configured database, and the way to connect to it. */
public record SqlServerSourceDialect(
    Settings settings, SqlServerDatabase database, SourceConnections.Opening<Connection> opening) {

  /** Makes a source of its connections. */
  public interface Use<S> {
    S of(Sessions sessions) throws SQLException;
  }

  public static SqlServerSourceDialect of(Settings settings) {
    SqlServerDatabase database = new SqlServerDatabase(Login.of(settings));
    return new SqlServerSourceDialect(settings, database, database::connect);
  }

  /** Ends the connections if that fails. */
  public <S> S open(Use<S> use) throws SQLException {
    Sessions sessions = new Sessions(this);
    return sessions.lend(() -> use.of(sessions));
  }
}
