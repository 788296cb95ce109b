package io.rowtide.console.connection;

import io.rowtide.cluster.UserException;
import java.util.Map;

/** A database or a lake that the console can reach. */
public sealed interface ConsoleConnection permits RegisteredConnection, RegisteredLake {
  String name();

  /** A connector's settings for it, with the console's own secrets in the clear. */
  Map<String, String> forConsole();

  /** Connects, and says what it has found there. */
  String test();

  /** As typed into a form. */
  static String checkedName(String typed) {
    if (!typed.strip().matches("[\\p{L}\\p{N}][\\p{L}\\p{N} ._-]{0,59}")) {
      throw new UserException(
          "Give it a name of up to 60 letters, digits, spaces, dots and hyphens.");
    }
    return typed.strip();
  }
}
