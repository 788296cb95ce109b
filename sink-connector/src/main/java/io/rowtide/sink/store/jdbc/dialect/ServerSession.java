package io.rowtide.sink.store.jdbc.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** The server's side of one connection, as another connection sees it. */
public interface ServerSession {
  /** For a server that does not tell. */
  ServerSession UNKNOWN = (other, time) -> Activity.UNKNOWN;

  /** What a session is doing. */
  enum Activity {
    WORKING,
    WAITS_FOR_CLIENT,
    GONE,
    UNKNOWN
  }

  /** A session waits for its client only if it has begun no statement for so long. */
  Activity activity(Connection other, Duration time) throws SQLException;

  /** Ends the session if it is still there, and so frees its locks. */
  default void end(Connection other) throws SQLException {}
}
