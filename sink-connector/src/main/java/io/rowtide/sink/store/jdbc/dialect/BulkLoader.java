package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.Rows;
import java.sql.SQLException;
import java.util.Optional;

/**
 * An engine's bulk path for some fields of one mirror. Both methods throw {@link BadValueException}
 * rather than change a value.
 */
public interface BulkLoader {
  /** Adds rows straight to the mirror, and fails if it has one of their keys. */
  void append(Rows rows) throws SQLException;

  /**
   * Makes rows readable by SQL, until the next call.
   *
   * @return what can stand after FROM and before an alias, with columns named as the fields are
   */
  SqlFragment stage(Rows rows) throws SQLException;

  /**
   * The condition that a row of the mirror has the fields of one of these, if the engine finds such
   * rows faster by that than by a join.
   */
  default Optional<SqlFragment> among(Rows rows) {
    return Optional.empty();
  }
}
