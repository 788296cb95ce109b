package io.rowtide.sink.store;

import java.time.Duration;
import java.util.Optional;

/** A target, before there is a connection to it. */
public interface StoreFactory {
  MirrorStore connect() throws StoreException;

  /** Whether the store runs inside the worker, so that no other worker can read its ledger. */
  default boolean isEmbedded() {
    return false;
  }

  /** How long a task keeps a connection that it has no use for; empty for as long as it runs. */
  default Optional<Duration> idleLimit() {
    return Optional.empty();
  }

  /** How long changes are to gather between two commits. */
  default Duration commitInterval() {
    return Duration.ZERO;
  }

  /** Text that changes when the target does, if that can be told without connecting. */
  default Optional<String> changeStamp() {
    return Optional.empty();
  }
}
