package io.rowtide.source.capture.client;

import io.rowtide.core.envelope.SourceInfo;

/**
 * A set of connections to one database. After any failure it is closed, and a new one takes its
 * place. Only {@link #close} may be called from another thread.
 */
public interface SourceClient extends AutoCloseable {
  SourceInfo origin();

  /** The database's clock. All tasks that ever read the source share it; workers' clocks differ. */
  long clockMicros();

  @Override
  void close();
}
