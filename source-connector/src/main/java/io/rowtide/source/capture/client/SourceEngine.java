package io.rowtide.source.capture.client;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.capture.offset.LogOffset;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** One configured database, as a capture method needs it. */
public interface SourceEngine<S extends SourceClient> {
  Database database();

  /** Reports all that would keep capture from running. It changes nothing. */
  void validate(Problems problems) throws SQLException, InterruptedException;

  /**
   * What capture would run in the database if it started now, as the engine's own client takes it;
   * empty if nothing. The config must have passed validation. It changes nothing.
   */
  default String installScript() throws SQLException {
    return "";
  }

  S connect() throws SQLException;

  /**
   * Removes what capture has made in the database, and names it. No task may be running.
   *
   * @param stored the connector's offset, which must not be another database's
   */
  default List<String> uninstall(Optional<LogOffset> stored)
      throws SQLException, InterruptedException {
    return List.of();
  }

  /** The log that the server keeps for this connector alone, on an engine that keeps any. */
  default Optional<LogRetention> retention() throws SQLException {
    return Optional.empty();
  }
}
