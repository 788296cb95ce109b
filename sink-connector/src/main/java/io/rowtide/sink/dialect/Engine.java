package io.rowtide.sink.dialect;

import io.rowtide.core.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;

/** A target, before there is a connection to it. */
public interface Engine {
  Database database();

  /** Sets up a new connection for writing mirrors, and describes the server behind it. */
  Dialect attach(Connection connection) throws SQLException;
}
