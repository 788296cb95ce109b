package io.rowtide.sink.task;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * One job at a time beside the task's thread, which must keep off what the job uses until it has
 * waited.
 */
final class WriterThread {
  private @Nullable CompletableFuture<Void> job;
  private @Nullable Throwable failure;

  void start(Runnable work) {
    Map<String, String> logContext =
        Objects.requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    String name = Thread.currentThread().getName() + "-writer";
    job =
        CompletableFuture.runAsync(
            () -> {
              MDC.setContextMap(logContext);
              work.run();
            },
            run -> new Thread(run, name).start());
  }

  /** Whether a job has been started and not waited for. */
  boolean isStarted() {
    return job != null;
  }

  boolean isRunning() {
    return job != null && !job.isDone();
  }

  /** Keeps any failure for later: Connect fails a task only for what {@code put} throws. */
  void await() {
    if (job != null) {
      job.whenComplete((done, thrown) -> failure = thrown == null ? failure : thrown.getCause())
          .exceptionally(thrown -> null)
          .join();
      job = null;
    }
  }

  void throwAnyFailure() {
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure != null) {
      throw new ConnectException(
          "Writing failed: "
              + failure
              + ". Restart the task; nothing is lost. If it fails again, report this trace.",
          failure);
    }
  }
}
