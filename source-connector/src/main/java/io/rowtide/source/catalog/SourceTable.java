package io.rowtide.source.catalog;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.Map;
import java.util.Optional;

/** A table that can be captured, as the catalog describes it now. */
public interface SourceTable {
  Shape shape();

  TableColumns allColumns();

  /** Under log and trigger capture, such a table is read in full whenever it has changed. */
  default boolean isKeyless() {
    return shape().key().isEmpty();
  }

  /** A short text that stands for the catalog entry, to be stored with a snapshot. */
  String fingerprint();

  /**
   * The fingerprint to store in place of an earlier one. It is empty if stored values may have
   * changed since then with no rows in the log, so that the table must be read again.
   */
  Optional<String> carryForward(String earlier);

  /** Whether its rows can change with no sign in the log, so that it must be read now and then. */
  default boolean missesChanges() {
    return false;
  }

  /**
   * The tables whose changes can cascade to it with no sign in the log, so that it must be read
   * after those.
   */
  default Map<TableId, Cascade> cascades() {
    return Map.of();
  }

  default boolean needsIndex() {
    return !isKeyless() && (missesChanges() || !cascades().isEmpty());
  }
}
