package io.rowtide.source.log;

import io.rowtide.core.jdbc.Retry;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.emit.Outbox;
import io.rowtide.source.offset.LogOffset;
import io.rowtide.source.offset.StoredOffsets;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Runs capture beside the task's thread, and reconnects it through outages. */
public final class CaptureThread implements AutoCloseable {
  private static final Duration POLL_WAIT = Duration.ofMillis(200);
  private static final Duration STOP_WAIT = Duration.ofSeconds(2);
  private static final long NAP_MS = 10;

  /** A step with no work takes about a millisecond; after this many, it pays to nap. */
  private static final int IDLE_STEPS = 200;

  /** A connection that fails sooner than this belongs to the same outage as the one before. */
  private static final Duration HEALTHY_AFTER = Duration.ofSeconds(20);

  private final LogEngine engine;
  private final StoredOffsets stored;
  private final Outbox outbox;
  private final CaptureStarter starter;
  private final Retry retry;
  private final Thread thread;
  private volatile boolean stopping;
  private volatile @Nullable LogSource connected;
  private volatile @Nullable Throwable failure;

  public CaptureThread(Settings settings, LogEngine engine, StoredOffsets stored) {
    this.engine = engine;
    this.stored = stored;
    outbox = new Outbox(settings.get(SourceSettings.BUFFER_BYTES) / 4);
    starter = new CaptureStarter(settings, stored, outbox);
    retry = new Retry(engine.database(), settings.get(Retry.TIMEOUT));
    thread = new Thread(this::run, "rowtide-capture-" + settings.get(SourceSettings.TOPIC_PREFIX));
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, thrown) -> failure = thrown);
    thread.start();
  }

  /** The next batch, or none. A failure is thrown once all that came before it has been taken. */
  public List<SourceRecord> poll() throws InterruptedException {
    Throwable thrown = failure;
    List<SourceRecord> batch = outbox.take(thrown == null ? POLL_WAIT : Duration.ZERO);
    if (batch.isEmpty() && thrown != null) {
      throw thrown instanceof ConnectException known
          ? new ConnectException(Objects.requireNonNull(known.getMessage()))
          : new ConnectException("Capture failed: " + thrown, thrown);
    }
    return batch;
  }

  private void run() {
    try {
      while (!stopping) {
        try (LogSource source = engine.connect()) {
          connected = source;
          capture(source);
        } catch (SQLException outage) {
          if (!stopping) {
            Thread.sleep(retry.after(outage, "read the source").toMillis());
          }
        }
      }
    } catch (InterruptedException stopped) {
      failure = stopped;
    }
  }

  private void capture(LogSource source) throws SQLException, InterruptedException {
    if (stopping) {
      return;
    }
    LogCapture capture = starter.start(source);
    LogOffset start = capture.sent().offset();
    long healthyAt = System.nanoTime() + HEALTHY_AFTER.toNanos();
    for (int idle = 0; !stopping; ) {
      idle = capture.step() ? 0 : Math.min(idle + 1, IDLE_STEPS);
      stored
          .latest()
          .filter(checkpoint -> checkpoint.lineage() == capture.sent().lineage())
          .ifPresent(checkpoint -> source.release(checkpoint.offset()));
      // Time alone proves nothing: a server can fail on the same transaction after every long try.
      if (System.nanoTime() - healthyAt > 0
          && (capture.hasCaughtUp() || capture.sent().offset().isAfter(start))) {
        retry.succeeded();
      }
      if (idle == IDLE_STEPS || !outbox.hasRoom()) {
        Thread.sleep(NAP_MS);
      }
    }
  }

  @Override
  public void close() {
    stopping = true;
    thread.interrupt();
    LogSource source = connected;
    if (source != null) {
      source.close();
    }
    try {
      thread.join(STOP_WAIT.toMillis());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
