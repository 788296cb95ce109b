package io.rowtide.cli.server;

import java.util.List;
import java.util.Map;

/**
 * A command, and the signals that end it.
 *
 * @param stopSignal asks for an orderly shutdown
 * @param abortSignal ends it at once, when its data is no longer wanted
 * @param environment variables beside this process's own
 */
record Launch(
    List<String> command, String stopSignal, String abortSignal, Map<String, String> environment) {
  Launch(List<String> command, String stopSignal, String abortSignal) {
    this(command, stopSignal, abortSignal, Map.of());
  }

  static Launch of(List<String> command) {
    return new Launch(command, "TERM", "KILL");
  }
}
