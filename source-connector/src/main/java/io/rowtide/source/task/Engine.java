package io.rowtide.source.task;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import java.sql.SQLException;
import java.util.List;

/** One configured database, as a capture method needs it. */
public interface Engine<S extends Source> {
  Database database();

  /** Reports all that would keep capture from running. It changes nothing. */
  void validate(Problems problems) throws SQLException, InterruptedException;

  S connect() throws SQLException;

  /** Removes what capture has made in the database, and names it. No task may be running. */
  default List<String> uninstall() throws SQLException, InterruptedException {
    return List.of();
  }
}
