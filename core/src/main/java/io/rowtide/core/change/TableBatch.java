package io.rowtide.core.change;

import java.util.List;

/**
 * Consecutive changes of one table, in one shape: the unit of work of sources and sinks. Work that
 * is the same for every row is done once for the batch. The links of its first and last changes
 * give the range of the chain that it covers.
 *
 * @param changes in order. The batch takes the list over.
 */
public record TableBatch(Shape shape, List<Change> changes) {
  public static TableBatch of(Change change) {
    return new TableBatch(change.shape(), List.of(change));
  }

  public int size() {
    return changes.size();
  }

  /** A view of some of the changes, from one index up to another. */
  public TableBatch slice(int from, int to) {
    return new TableBatch(shape, changes.subList(from, to));
  }
}
