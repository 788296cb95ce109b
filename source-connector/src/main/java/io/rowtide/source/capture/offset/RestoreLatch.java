package io.rowtide.source.capture.offset;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Remembers that the database's own log was found to end before a checkpoint. That log soon grows
 * past the same place with other changes, and then nothing shows the restore. So this is a Connect
 * offset of its own, which lasts until a later lineage's checkpoint is stored. For any thread.
 */
public final class RestoreLatch {
  static final String PARTITION = "restored";
  private static final String LINEAGE = "lineage";

  private final AtomicLong lineage = new AtomicLong();
  private volatile long storedLineage;

  RestoreLatch() {}

  public static Map<String, String> partition(String prefix) {
    return Map.of(PARTITION, prefix);
  }

  public static Map<String, Object> write(long lineage) {
    return Map.of(LINEAGE, lineage);
  }

  /** Takes each answer from Connect. */
  void follow(@Nullable Map<String, ?> fields, @Nullable Checkpoint stored) {
    storedLineage = stored == null ? 0 : stored.lineage();
    if (fields != null && fields.get(LINEAGE) instanceof Number latched) {
      lineage.accumulateAndGet(latched.longValue(), Math::max);
    }
  }

  public void set(Checkpoint ahead) {
    lineage.accumulateAndGet(ahead.lineage(), Math::max);
  }

  public boolean forbids(Checkpoint checkpoint) {
    long latest = lineage();
    return latest != 0 && checkpoint.lineage() <= latest;
  }

  /** The latest lineage that must not be resumed; zero if there has been none. */
  public long lineage() {
    return lineage.get();
  }

  /** Whether a new task could start from a checkpoint that this forbids. */
  public boolean isNeeded() {
    return storedLineage <= lineage();
  }
}
