package io.rowtide.source.capture.client;

import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.jdbc.Database;

/** A source that is nothing more than its connections. */
public interface JdbcSourceClient extends SourceClient {
  ControlConnection control();

  default Database database() {
    return control().all().database();
  }

  @Override
  default SourceInfo origin() {
    return control().origin();
  }

  @Override
  default long clockMicros() {
    return control().clock().micros();
  }

  @Override
  default void close() {
    control().all().close();
  }
}
