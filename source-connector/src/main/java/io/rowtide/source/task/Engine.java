package io.rowtide.source.task;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import java.sql.SQLException;

/** One configured database, as a capture method needs it. */
public interface Engine<S extends Source> {
  Database database();

  /** Reports all that would keep capture from running. It changes nothing. */
  void validate(Problems problems) throws SQLException, InterruptedException;

  S connect() throws SQLException;
}
