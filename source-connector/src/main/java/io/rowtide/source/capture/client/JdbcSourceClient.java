package io.rowtide.source.capture.client;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.jdbc.Database;
import java.sql.SQLException;
import java.util.Optional;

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
  default Optional<Fault> whyInvisible(TableId table) throws SQLException {
    return control().all().whyInvisible(table);
  }

  @Override
  default long estimateRows(TableId table) throws SQLException {
    return control().all().estimateRows(table);
  }

  @Override
  default Waits waits() {
    return control().all().waits();
  }

  @Override
  default void close() {
    control().all().close();
  }
}
