package io.rowtide.tests.crash;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Runs jobs side by side, each on a thread of its own. */
final class Threads {
  private Threads() {}

  static CompletableFuture<Void> start(Runnable job) {
    return CompletableFuture.runAsync(job, Threads::daemon);
  }

  static void daemon(Runnable job) {
    Thread thread = new Thread(job, "crash-suite");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns when all have ended, or throws as soon as one has failed. */
  static void join(List<CompletableFuture<Void>> jobs) {
    CompletableFuture<Void> all = CompletableFuture.allOf(jobs.toArray(CompletableFuture[]::new));
    jobs.forEach(
        job ->
            job.exceptionally(
                failure -> {
                  all.completeExceptionally(failure);
                  return null;
                }));
    try {
      all.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof AssertionError found ? found : new AssertionError(e.getCause());
    }
  }

  static <T> void forEach(Collection<T> items, Consumer<T> job) {
    join(items.stream().map(item -> start(() -> job.accept(item))).toList());
  }
}
