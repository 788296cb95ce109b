package io.rowtide.console.access;

import io.javalin.http.Context;
import io.rowtide.console.state.ConsoleStateFolder;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** Reads the JSON of a request, and writes the short answers that the pages show. */
public final class JsonMessages {
  private record Named(String name) {}

  private JsonMessages() {}

  public static <T> T body(Context context, Class<T> type) throws IOException {
    return Objects.requireNonNull(
        ConsoleStateFolder.JSON.readValue(context.bodyAsBytes(), type), "The request has no body.");
  }

  public static String nameIn(Context context) throws IOException {
    return body(context, Named.class).name();
  }

  public static void answer(Context context, String message) {
    context.json(Map.of("message", message));
  }
}
