package io.rowtide.cluster.verify;

import io.rowtide.core.Digest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.type.LongDataType;
import org.h2.mvstore.type.StringDataType;

/** Counts rows by name, in a temporary file that only this user can read. */
final class RowCounter implements AutoCloseable {
  private static final int CACHE_MB = 16;

  /** A longer name, as of a whole row, is kept as its hash. */
  private static final int LONGEST = 64;

  private final Path file;
  private final MVStore store;
  private final MVMap<String, Long> counts;

  RowCounter() {
    file = Uncheck.get(() -> Files.createTempFile("rowtide-verify-", ""));
    store =
        new MVStore.Builder()
            .fileName(file.toString())
            .cacheSize(CACHE_MB)
            .autoCompactFillRate(0)
            .open();
    store.setRetentionTime(0);
    store.setVersionsToKeep(0);
    counts =
        store.openMap(
            "rows",
            new MVMap.Builder<String, Long>()
                .keyType(StringDataType.INSTANCE)
                .valueType(LongDataType.INSTANCE));
  }

  void add(List<String> name, long count) {
    String key = key(name);
    Long earlier = counts.put(key, count);
    if (earlier != null) {
      counts.put(key, earlier + count);
    }
  }

  long count(List<String> name) {
    return counts.getOrDefault(key(name), 0L);
  }

  /** The sum of the counts that have this sign. */
  long total(int sign) {
    return counts.values().stream()
        .filter(count -> Long.signum(count) == sign)
        .mapToLong(Math::abs)
        .sum();
  }

  /** With its length first, a number sorts as it does in the source, which spares the file. */
  private static String key(List<String> name) {
    StringBuilder key = new StringBuilder();
    name.forEach(
        part -> key.append((char) Math.min(part.length(), Character.MAX_VALUE)).append(part));
    return key.length() <= LONGEST ? key.toString() : Digest.base64(16, name.toArray());
  }

  @Override
  public void close() {
    store.closeImmediately();
    FileUtils.deleteQuietly(file.toFile());
  }
}
