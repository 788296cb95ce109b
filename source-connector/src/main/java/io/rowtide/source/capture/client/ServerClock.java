package io.rowtide.source.capture.client;

import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** A database's clock, which is read once and then followed locally. */
public final class ServerClock {
  private final long offsetMicros;

  /** The query gives microseconds since 1970. */
  public ServerClock(Connection connection, String query) throws SQLException {
    offsetMicros = Sql.one(connection, query, row -> row.getLong(1)) - System.nanoTime() / 1000;
  }

  public long micros() {
    return offsetMicros + System.nanoTime() / 1000;
  }
}
