package io.rowtide.console.setup;

import io.rowtide.console.connection.ConsoleConnection;
import io.rowtide.console.connection.RegisteredConnection;
import java.util.Map;

/** Who is to use a connector's config, which decides whose address and secrets it has. */
enum LoginHolder {
  CONSOLE,
  WORKERS;

  Map<String, String> loginTo(ConsoleConnection connection) {
    return this == WORKERS && connection instanceof RegisteredConnection database
        ? database.forWorkers()
        : connection.forConsole();
  }
}
