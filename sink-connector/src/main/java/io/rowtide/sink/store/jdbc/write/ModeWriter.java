package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.Row;
import io.rowtide.sink.apply.collapse.Edit;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import java.sql.SQLException;
import java.util.List;

/** What changes to rows do in one write mode. {@link Removal} has what it does to many at once. */
interface ModeWriter {
  /**
   * Applies changes.
   *
   * @param firstLoad whether the mirror should lack the keys of a snapshot's rows
   * @param trusting whether to rely on new rows being absent, which is faster and fails if one is
   *     not
   */
  Written apply(List<Edit> edits, boolean firstLoad, boolean trusting) throws SQLException;

  /** The cells of a whole row that nothing has replaced yet. */
  Row cells(Edit edit);

  /** Applies such rows, which were read, and of which no two have one key. */
  void merge(Fragment staged) throws SQLException;
}
