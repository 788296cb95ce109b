package io.rowtide.source.capture.loop;

import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.hold.TableHolds;
import java.sql.SQLException;

/** Starts a capture method's loop on each new connection, and keeps what must outlast them. */
public interface CaptureStarter<S extends SourceClient> {
  CaptureLoop<?> start(S source) throws SQLException, InterruptedException;

  /** Why its tables are held. */
  TableHolds holds();

  /** Called last. The end is orderly if the task was stopped, rather than failed. */
  void finish(boolean orderly);
}
