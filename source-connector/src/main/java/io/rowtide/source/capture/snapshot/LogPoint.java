package io.rowtide.source.capture.snapshot;

/** A moment in a database's history. */
public interface LogPoint {
  /** For a read that has nothing to wait for. */
  LogPoint PASSED = () -> true;

  /** Whether the change stream has delivered everything that had committed by then. */
  boolean isPassed();
}
