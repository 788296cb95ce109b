package io.rowtide.sink.store.jdbc.stage;

import io.rowtide.core.change.Row;
import io.rowtide.sink.fault.BadValue;
import java.sql.SQLException;
import java.util.List;

/**
 * An engine's bulk path for some fields of one mirror. Both methods throw {@link BadValue} rather
 * than change a value.
 */
public interface BulkLoader {
  /** Adds rows straight to the mirror, and fails if it has one of their keys. */
  void append(List<Row> rows) throws SQLException;

  /**
   * Makes rows readable by SQL, until the next call.
   *
   * @return what can stand after FROM and before an alias, with columns named as the fields are
   */
  SqlFragment stage(List<Row> rows) throws SQLException;
}
