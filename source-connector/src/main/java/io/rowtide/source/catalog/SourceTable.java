package io.rowtide.source.catalog;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.source.partition.PartitionChanges;
import io.rowtide.source.partition.PartitionLayout;
import io.rowtide.source.partition.PartitionMap;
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

  /** A fingerprint to store, and the rows to read again for it to hold. */
  record Carried(String fingerprint, PartitionChanges changes) {}

  /**
   * As {@link #carryForward}, but it also gives a fingerprint if rows have only come or gone
   * unlogged, as they do with partitions. A snapshot under way can then go on.
   *
   * @param map the one that was stored with the earlier fingerprint, if any
   */
  default Optional<Carried> carryForward(String earlier, Optional<PartitionMap> map) {
    return carryForward(earlier).map(text -> new Carried(text, PartitionChanges.NONE));
  }

  /** Empty unless the catalog shows what changes its partitions, and ranges stand for those. */
  default Optional<PartitionLayout> partitions() {
    return Optional.empty();
  }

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
