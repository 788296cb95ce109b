package io.rowtide.source.capture.task;

import java.sql.SQLException;

/** A capture method's state in one task, which outlasts its connections. For one thread. */
public interface Capture<S extends SourceClient> {
  /** The work on one connection. */
  interface Run {
    /** Does a bounded amount of work. Returns false if there was none to do. */
    boolean step() throws SQLException, InterruptedException;

    /** Time alone proves nothing: a server can fail at the same place after every long try. */
    boolean isGettingAnywhere();
  }

  Run start(S source) throws SQLException, InterruptedException;

  /** Called last. The end is orderly if the task was stopped, rather than failed. */
  default void finish(boolean orderly) {}
}
