package io.rowtide.core.batch;

import io.rowtide.core.chain.Position;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/**
 * Joins one partition's parts into containers. A source that stops between two parts never sends
 * the rest, and a stale task's parts can lie among its successor's. For one thread.
 */
public final class BatchAssembler {
  /** Those of a task, of a stale one, and of one that has stopped. */
  private static final int MOST_UNFINISHED = 3;

  private record Unfinished(BatchPart first, long offset, List<byte[]> parts) {}

  /** In the order of their first parts. */
  private final List<Unfinished> unfinished = new ArrayList<>();

  /**
   * Takes a record that {@link BatchRecord#isBatch}. Returns the container that it completes, if
   * any. Parts whose forerunners were lost are passed over, and the chain then shows a gap.
   */
  public Optional<byte[]> add(ConnectRecord<?> record, long offset) {
    byte[] bytes = BatchRecord.bytesOf(record.value());
    BatchPart part = BatchPart.of(record);
    if (part == null) {
      return Optional.of(bytes);
    } else if (bytes.length > BatchLimits.PART_BYTES) {
      throw BatchReader.damaged();
    }
    Unfinished container = containerOf(part, offset);
    if (container == null || container.parts().size() + 1 != part.number()) {
      return Optional.empty();
    }
    container.parts().add(bytes);
    if (part.number() < part.count()) {
      return Optional.empty();
    }
    unfinished.removeIf(each -> each.first().isOfSameContainer(part));
    ByteBuffer whole =
        ByteBuffer.allocate(container.parts().stream().mapToInt(each -> each.length).sum());
    container.parts().forEach(whole::put);
    return Optional.of(whole.array());
  }

  private @Nullable Unfinished containerOf(BatchPart part, long offset) {
    for (Unfinished container : unfinished) {
      if (container.first().isOfSameContainer(part)) {
        return container;
      }
    }
    if (part.number() > 1) {
      return null;
    } else if (unfinished.size() == MOST_UNFINISHED) {
      unfinished.remove(0);
    }
    Unfinished begun = new Unfinished(part, offset, new ArrayList<>());
    unfinished.add(begun);
    return begun;
  }

  /** Gives up the containers that can only repeat what the chain has had, up to this position. */
  public void pass(Position reached) {
    if (!unfinished.isEmpty()) {
      unfinished.removeIf(container -> !container.first().last().isAfter(reached));
    }
  }

  /** About how much it holds. */
  public long bytes() {
    long parts = 0;
    for (Unfinished container : unfinished) {
      parts += container.parts().size();
    }
    return parts * BatchLimits.PART_BYTES;
  }

  /** The offset of the first part that is still needed, or else the greatest there is. */
  public long firstOffset() {
    return unfinished.isEmpty() ? Long.MAX_VALUE : unfinished.get(0).offset();
  }
}
