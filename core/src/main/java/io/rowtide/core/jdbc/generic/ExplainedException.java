package io.rowtide.core.jdbc.generic;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A failure in Rowtide's own words, which hold no password and no row value. */
public final class ExplainedException extends SQLException {
  private static final long serialVersionUID = 1;
  private static final String BUSY = "40001";

  public ExplainedException(String message) {
    super(message);
  }

  ExplainedException(String message, @Nullable String state) {
    super(message, state);
  }

  /** For a database that another process is using just now. */
  static ExplainedException busy(String message) {
    return new ExplainedException(message, BUSY);
  }

  boolean isBusy() {
    return BUSY.equals(getSQLState());
  }
}
