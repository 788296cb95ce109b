package io.rowtide.source.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import java.sql.SQLException;

/** One configured database whose log can be read. */
public interface LogEngine {
  Database database();

  /** Reports all that would keep capture from running. It changes nothing. */
  void validate(Problems problems) throws SQLException, InterruptedException;

  LogSource connect() throws SQLException;
}
