package io.rowtide.cluster;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Asks many databases at once, so that one which is silent keeps no other waiting. */
public final class Parallel {
  private static final int THREADS = 16;

  private Parallel() {}

  /** The answers, in the order of the subjects. */
  public static <T, R> List<R> map(List<T> subjects, Function<T, R> question) {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<CompletableFuture<R>> answers =
          subjects.stream()
              .map(each -> CompletableFuture.supplyAsync(() -> question.apply(each), threads))
              .toList();
      return answers.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    } finally {
      threads.shutdownNow();
    }
  }
}
