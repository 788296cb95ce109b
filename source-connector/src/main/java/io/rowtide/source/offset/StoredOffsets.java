package io.rowtide.source.offset;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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

  /** A task that is stopping commits once more, and Connect logs an error for a read after that. */
  private static final long DELAY_MS = 200;

  private final OffsetStorageReader reader;
  private final Seal seal;
  private final Map<String, String> partition;
  private final ScheduledThreadPoolExecutor refresher =
      new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile @Nullable Checkpoint latest;

  public StoredOffsets(OffsetStorageReader reader, Settings settings) {
    this.reader = reader;
    this.partition = OffsetFormat.partition(settings.get(SourceSettings.TOPIC_PREFIX));
    seal = Seal.of(settings);
    refresher.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Asks Connect, and waits for the answer. */
  public Optional<Checkpoint> read() {
    Optional<Checkpoint> found =
        Optional.ofNullable(reader.offset(partition))
            .map(fields -> OffsetFormat.read(fields, seal));
    latest = found.orElse(null);
    return found;
  }

  /** The answer to the last {@link #read} or {@link #refresh}. */
  public Optional<Checkpoint> latest() {
    return Optional.ofNullable(latest);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The job reports its own failure.
  public void refresh() {
    if (!scheduled.getAndSet(true)) {
      refresher.schedule(this::readLatest, DELAY_MS, TimeUnit.MILLISECONDS);
    }
  }

  private void readLatest() {
    scheduled.set(false);
    try {
      read();
    } catch (RuntimeException failure) {
      if (!refresher.isShutdown()) {
        log.warn("Cannot read the stored offset; the log is held until we can.", failure);
      }
    }
  }

  @Override
  public void close() {
    // Interrupting a read would make Connect log an error.
    refresher.shutdown();
  }
}
