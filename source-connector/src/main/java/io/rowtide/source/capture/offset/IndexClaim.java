package io.rowtide.source.capture.offset;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the index file of the last query task that had to make a new one. It is a Connect offset of
 * its own, which a task writes only as it starts. So it outlasts a checkpoint that a stale task
 * stores over its successor's, and shows that checkpoint up.
 */
public final class IndexClaim {
  static final String PARTITION = "index";
  private static final String FILE = "file";

  private IndexClaim() {}

  public static Map<String, String> partition(String prefix) {
    return Map.of(PARTITION, prefix);
  }

  public static Map<String, Object> write(String fileId) {
    return Map.of(FILE, fileId);
  }

  static @Nullable String read(@Nullable Map<String, ?> fields) {
    return fields != null && fields.get(FILE) instanceof String id ? id : null;
  }
}
