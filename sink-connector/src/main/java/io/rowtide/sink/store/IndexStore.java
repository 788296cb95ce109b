package io.rowtide.sink.store;

import java.time.Duration;
import java.util.List;

/** A store's indexes. Those that the sink did not make are never changed. */
public interface IndexStore {
  /** Whether one index can have columns of these types. */
  boolean canIndex(List<String> types);

  /** What would carry a plan out now. The mirror need not exist yet. */
  List<String> statements(IndexPlan plan) throws StoreException;

  /** Whether there is nothing to do, and no build is under way that might yet fail. */
  boolean isDone(IndexPlan plan) throws StoreException;

  /**
   * Carries a plan out, however long that takes. Where the store can, it lets others write
   * meanwhile. The store is then fit only for closing, unless it is embedded.
   *
   * @param lockWait how long it may keep others waiting behind a lock that it asks for
   * @return false if another session is building one of the indexes, and nothing was done
   */
  boolean apply(IndexPlan plan, Duration lockWait) throws StoreException;
}
