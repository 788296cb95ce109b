package io.rowtide.source.method.log;

import java.sql.SQLException;

/**
 * The log's next message cannot be had, though all before it was read. A new connection may get
 * past that; if it fails at the same place, the log is lost.
 */
public final class LogDamaged extends SQLException {
  private static final long serialVersionUID = 1;

  public LogDamaged(String reason) {
    super(reason, "08S01");
  }
}
