package io.rowtide.source.capture.offset;

import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.kafka.connect.errors.ConnectException;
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

  /** A task that is stopping commits once more, and has no use for the answer. */
  private static final long DELAY_MS = 200;

  private static final long CLOSE_WAIT_MS = 1_500;

  private final OffsetStorageReader reader;
  private final OffsetCipher cipher;
  private final Map<String, String> partition;
  private final Map<String, String> faultPartition;
  private final Map<String, String> latchPartition;
  private final Map<String, String> claimPartition;
  private final RestoreLatch latch = new RestoreLatch();
  private final ScheduledThreadPoolExecutor refresher =
      new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final ReadWriteLock reading = new ReentrantReadWriteLock();
  private volatile @Nullable Checkpoint latest;
  private volatile @Nullable String claim;
  private volatile boolean dropped;
  private volatile boolean hasFaults;

  public StoredOffsets(OffsetStorageReader reader, Settings settings) {
    this.reader = reader;
    this.partition = OffsetFormat.partition(settings.get(SourceSettings.TOPIC_PREFIX));
    faultPartition = FaultOffset.partition(settings.get(SourceSettings.TOPIC_PREFIX));
    latchPartition = RestoreLatch.partition(settings.get(SourceSettings.TOPIC_PREFIX));
    claimPartition = IndexClaim.partition(settings.get(SourceSettings.TOPIC_PREFIX));
    cipher = OffsetCipher.of(settings);
    refresher.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Asks Connect, and waits for the answer. */
  public Optional<Checkpoint> read() {
    var answer = fetch();
    Optional<Checkpoint> found =
        Optional.ofNullable(answer.get(partition)).map(fields -> OffsetFormat.read(fields, cipher));
    claim = IndexClaim.read(answer.get(claimPartition));
    latest = found.orElse(null);
    latch.follow(answer.get(latchPartition), found.orElse(null));
    return found;
  }

  /** Asks Connect, and waits for the answer. */
  public Optional<FaultOffset> readFaults() {
    return Optional.ofNullable(fetch().get(faultPartition)).map(FaultOffset::read);
  }

  /** It knows of what earlier tasks found once {@link #read} has been called. */
  public RestoreLatch restoreLatch() {
    return latch;
  }

  /** The file that the last answer's {@link IndexClaim} names. */
  public Optional<String> indexClaim() {
    return Optional.ofNullable(claim);
  }

  /** Whether the last answer held any faults. */
  public boolean hasFaults() {
    return hasFaults;
  }

  private Map<Map<String, String>, Map<String, Object>> fetch() {
    reading.readLock().lock();
    try {
      if (refresher.isShutdown()) {
        throw new ConnectException("The task is stopping.");
      }
      var found =
          reader.offsets(List.of(partition, faultPartition, latchPartition, claimPartition));
      hasFaults = found.get(faultPartition) != null;
      return found;
    } finally {
      reading.readLock().unlock();
    }
  }

  /** To be called before the record is acknowledged. */
  public void noteDroppedRecord() {
    dropped = true;
  }

  /** Whether Connect has counted as sent a record that a transform, converter or broker refused. */
  public boolean coversDroppedRecords() {
    return dropped;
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

  /** Lets a read end, and starts no other: Connect logs an error for one that is cut short. */
  @Override
  public void close() {
    refresher.shutdown();
    try {
      if (reading.writeLock().tryLock(CLOSE_WAIT_MS, TimeUnit.MILLISECONDS)) {
        reading.writeLock().unlock();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
