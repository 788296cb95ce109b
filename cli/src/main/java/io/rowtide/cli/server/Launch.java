package io.rowtide.cli.server;

import java.util.List;

/**
 * A command, and the signals that end it.
 *
 * @param stopSignal asks for an orderly shutdown
 * @param abortSignal ends it at once, when its data is no longer wanted
 */
record Launch(List<String> command, String stopSignal, String abortSignal) {
  static Launch of(List<String> command) {
    return new Launch(command, "TERM", "KILL");
  }
}
