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
public record ProcessSpec(
    List<String> command, String stopSignal, String abortSignal, Map<String, String> environment) {

  public static ProcessSpec of(List<String> command) {
    return new ProcessSpec(command, "TERM", "KILL", Map.of());
  }
}
