package io.rowtide.source.offset;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What Connect has really stored. Its commit hook does not say, so we read it back; off the hook's
 * thread, which other tasks share.
 */
public final class StoredOffsets implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(StoredOffsets.class);

  private final OffsetStorageReader reader;
  private final Map<String, String> partition;
  private final ThreadPoolExecutor refresher =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new ArrayBlockingQueue<>(1),
          new ThreadPoolExecutor.DiscardPolicy());
  private volatile @Nullable Checkpoint latest;

  public StoredOffsets(OffsetStorageReader reader, String prefix) {
    this.reader = reader;
    this.partition = OffsetFormat.partition(prefix);
  }

  /** Asks Connect, and waits for the answer. */
  public Optional<Checkpoint> read() {
    return Optional.ofNullable(reader.offset(partition)).map(OffsetFormat::read);
  }

  /** The answer to the last {@link #refresh}. */
  public Optional<Checkpoint> latest() {
    return Optional.ofNullable(latest);
  }

  public void refresh() {
    refresher.execute(
        () -> {
          try {
            latest = read().orElse(null);
          } catch (RuntimeException failure) {
            if (!refresher.isShutdown()) {
              log.warn("Cannot read the stored offset; the log is held until we can.", failure);
            }
          }
        });
  }

  @Override
  public void close() {
    // Interrupting a read would make Connect log an error.
    refresher.shutdown();
  }
}
