package io.rowtide.source.capture.loop;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.ProblemsException;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceClient;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.client.Waits;
import io.rowtide.source.capture.emit.RecordQueue;
import io.rowtide.source.capture.hold.CaptureBlockedException;
import io.rowtide.source.capture.hold.CaptureFaults;
import io.rowtide.source.capture.index.IndexFile;
import io.rowtide.source.settings.SourceSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/** Runs capture beside the task's thread, and reconnects it through outages and other faults. */
public final class CaptureThread<S extends SourceClient> implements AutoCloseable {
  private static final Duration POLL_WAIT = Duration.ofMillis(200);
  private static final Duration STOP_WAIT = Duration.ofSeconds(3);
  private static final long NAP_MS = 10;

  /** A step with no work takes a millisecond at most; after this many, it pays to nap. */
  private static final int IDLE_STEPS = 200;

  /** A connection that fails sooner than this belongs to the same outage as the one before. */
  private static final Duration HEALTHY_AFTER = Duration.ofSeconds(20);

  /** How long to wait, at most, before looking again at what holds every table up. */
  private static final long LONGEST_BLOCKED_MS = 10_000;

  private final SourceEngine<S> engine;
  private final CaptureStarter<? super S> starter;
  private final RecordQueue queue;
  private final CaptureFaults faults;
  private final long blockedMs;
  private final Retry retry;
  private final Thread thread;
  private volatile boolean stopping;
  private volatile @Nullable S connected;
  private volatile @Nullable Throwable failure;

  public CaptureThread(
      Settings settings,
      SourceEngine<S> engine,
      CaptureStarter<? super S> starter,
      RecordQueue queue,
      CaptureFaults faults) {
    this.faults = faults;
    blockedMs = Math.min(LONGEST_BLOCKED_MS, 3 * settings.get(SourceSettings.HEARTBEAT).toMillis());
    this.engine = engine;
    this.starter = starter;
    this.queue = queue;
    retry = new Retry(settings.get(Retry.TIMEOUT));
    thread =
        new Thread(
            () -> run(settings), "rowtide-capture-" + settings.get(SourceSettings.TOPIC_PREFIX));
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, thrown) -> failure = thrown);
    thread.start();
  }

  /** The next batch, or none. A failure is thrown once all that came before it has been taken. */
  public List<SourceRecord> poll() throws InterruptedException {
    Throwable thrown = failure;
    // It must go out even if the task is about to fail for the restore.
    Optional<SourceRecord> latch = faults.nextLatchRecord();
    if (latch.isPresent()) {
      return List.of(latch.get());
    }
    List<SourceRecord> batch =
        queue.take(thrown == null || !queue.isEmpty() ? POLL_WAIT : Duration.ZERO);
    if (batch.isEmpty() && thrown != null && queue.isEmpty()) {
      throw thrown instanceof ConnectException known
          ? new ConnectException(Objects.requireNonNull(known.getMessage()))
          : new ConnectException(
              "Capture failed: "
                  + thrown
                  + ". Restart the task; nothing is lost. If it fails again, report this trace.",
              thrown);
    }
    S source = connected;
    return faults
        .nextRecord(source == null ? Waits.UNWATCHED : source.waits())
        .map(record -> Stream.concat(Stream.of(record), batch.stream()).toList())
        .orElse(batch);
  }

  private void run(Settings settings) {
    boolean orderly = false;
    try {
      reconnectUntilStopped();
      orderly = true;
    } catch (MVStoreException unusable) {
      throw IndexFile.explain(settings, unusable);
    } finally {
      // An interrupt would close the files that finishing writes.
      synchronized (this) {
        Thread.interrupted();
      }
      starter.finish(orderly);
    }
  }

  private void reconnectUntilStopped() {
    try {
      while (!stopping) {
        try (S source = engine.connect()) {
          connected = source;
          queue.meter().connected(source::clockMicros);
          if (!stopping) {
            work(starter.start(source));
          }
        } catch (SQLException outage) {
          if (!stopping) {
            awaitRetry(outage);
          }
        } catch (CaptureBlockedException blocked) {
          awaitRemedy(blocked.fault());
        } catch (ProblemsException unmet) {
          awaitRemedy(Fault.of(FaultKind.NOT_CAPTURABLE, null, String.valueOf(unmet.getMessage())));
        }
      }
    } catch (InterruptedException stopped) {
      failure = stopped;
    }
  }

  private void awaitRetry(SQLException outage) throws InterruptedException {
    queue.meter().failed();
    Database database = engine.database();
    String cause = database.describe(outage);
    if (!database.isTransient(outage)) {
      Remedy remedy =
          Remedy.of(RemedyStep.manual("put that right in the database, or in the source's config"));
      awaitRemedy(Fault.of(FaultKind.OTHER, null, "Cannot read the source: " + cause, remedy));
      return;
    }
    Duration delay = retry.after("read the source", cause, true);
    retry.overdue().ifPresent(faults::block);
    Thread.sleep(delay.toMillis());
  }

  private void awaitRemedy(Fault fault) throws InterruptedException {
    retry.succeeded();
    faults.block(fault);
    queue.meter().blocked();
    Thread.sleep(blockedMs);
  }

  private void work(CaptureLoop<?> loop) throws SQLException, InterruptedException {
    queue.meter().running();
    long healthyAt = System.nanoTime() + HEALTHY_AFTER.toNanos();
    boolean recovered = false;
    for (int idle = 0; !stopping; ) {
      idle = loop.step() ? 0 : Math.min(idle + 1, IDLE_STEPS);
      if (!recovered && loop.hasRecovered()) {
        recovered = true;
        faults.unblock();
      }
      if (System.nanoTime() - healthyAt > 0 && loop.isMakingProgress()) {
        retry.succeeded();
      }
      if (idle == IDLE_STEPS || !queue.hasRoom()) {
        Thread.sleep(NAP_MS);
      }
    }
  }

  @Override
  public void close() {
    queue.close();
    faults.close();
    synchronized (this) {
      stopping = true;
      thread.interrupt();
    }
    S source = connected;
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
