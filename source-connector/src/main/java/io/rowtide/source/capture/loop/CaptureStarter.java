package io.rowtide.source.capture.loop;

import io.rowtide.source.capture.client.SourceClient;
import java.sql.SQLException;

/** Starts a capture method's loop on each new connection, and keeps what must outlast them. */
public interface CaptureStarter<S extends SourceClient> {
  CaptureLoop<?> start(S source) throws SQLException, InterruptedException;

  /** Called last. The end is orderly if the task was stopped, rather than failed. */
  void finish(boolean orderly);
}
