package io.rowtide.source.partition;

import java.util.List;
import java.util.stream.Stream;

/**
 * The rows that changes of partitions may have added or removed, with no sign in the stream.
 *
 * @param whole whether they could be any of the table's
 * @param values otherwise, what they have in the column of the table's {@link PartitionMap}
 * @param departed the ids of partitions that have gone, all of whose rows are among those
 */
public record PartitionChanges(boolean whole, TickRanges values, List<Long> departed) {
  public static final PartitionChanges NONE = of(TickRanges.NONE);
  public static final PartitionChanges WHOLE =
      new PartitionChanges(true, TickRanges.NONE, List.of());

  /** These limit what an offset holds. Past the second, the log may call for a whole snapshot. */
  private static final int MOST_SPANS = 32;

  private static final int MOST_DEPARTED = 256;

  public static PartitionChanges of(TickRanges values) {
    return new PartitionChanges(false, values, List.of());
  }

  public boolean isEmpty() {
    return !whole && values.isEmpty();
  }

  /** The same, once it is not known what the values are of. */
  public PartitionChanges unbounded() {
    return isEmpty() ? this : plus(WHOLE);
  }

  public PartitionChanges plus(PartitionChanges other) {
    if (other.isEmpty()) {
      return this;
    }
    boolean all = whole || other.whole;
    return new PartitionChanges(
        all,
        all ? TickRanges.NONE : values.plus(other.values).within(MOST_SPANS),
        Stream.concat(departed.stream(), other.departed.stream())
            .distinct()
            .limit(MOST_DEPARTED)
            .toList());
  }
}
