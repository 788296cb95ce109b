package io.rowtide.fuzz;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Tells an error that was written for a person from one that only escaped. */
public final class Refusal {
  private Refusal() {}

  /** The result; or empty, if the project's own code refused with one of these and a message. */
  public static <T> Optional<T> or(Callable<T> decode, Class<?>... kinds) throws Exception {
    try {
      return Optional.ofNullable(decode.call());
    } catch (RuntimeException | Error thrown) {
      StackTraceElement[] trace = thrown.getStackTrace();
      if (List.of(kinds).contains(thrown.getClass())
          && thrown.getMessage() != null
          && trace[0].getClassName().startsWith("io.rowtide.")) {
        return Optional.empty();
      }
      throw thrown;
    }
  }
}
