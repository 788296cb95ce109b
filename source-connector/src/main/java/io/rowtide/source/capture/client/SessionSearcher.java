package io.rowtide.source.capture.client;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs an engine's search for blockers, on a connection that it keeps while capture waits. */
final class SessionSearcher implements Waits.Searcher {
  private final SourceConnections connections;
  private @Nullable Connection connection;

  SessionSearcher(SourceConnections connections) {
    this.connections = connections;
  }

  @Override
  public BlockerSearch search(Wait wait) {
    try {
      connection = connection != null ? connection : connections.newReader();
      return connections.blockers(connection, wait);
    } catch (SQLException failure) {
      rest();
      return new BlockerSearch(
          List.of(),
          "The other sessions cannot be seen: " + connections.database().describe(failure));
    }
  }

  @Override
  public void rest() {
    if (connection != null) {
      connections.end(connection);
      connection = null;
    }
  }
}
