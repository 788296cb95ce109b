package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;

/** A fault, and when it was last found to be there, by {@link System#nanoTime}. */
record ConfirmedFault(Fault fault, long atNanos) {
  static ConfirmedFault now(Fault fault) {
    return new ConfirmedFault(fault, System.nanoTime());
  }
}
