package io.rowtide.core.change;

import io.rowtide.core.chain.Link;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive changes of one table, in one shape: the unit of work of sources and sinks. Work that
 * is the same for every row is done once for the batch.
 *
 * @param changes in order, and never empty. The batch takes the list over.
 */
public record TableBatch(Shape shape, List<Change> changes) {
  public static TableBatch of(Change change) {
    return new TableBatch(change.shape(), List.of(change));
  }

  public int size() {
    return changes.size();
  }

  /** Where the range of the chain that the batch covers begins; null if the table has no chain. */
  public @Nullable Link firstLink() {
    return changes.get(0).link();
  }

  /** Where that range ends. */
  public @Nullable Link lastLink() {
    return changes.get(changes.size() - 1).link();
  }

  /** A view of some of the changes, from one index up to another. */
  public TableBatch slice(int from, int to) {
    return new TableBatch(shape, changes.subList(from, to));
  }
}
