package io.rowtide.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.rowtide.cli.replication.RunHook;
import io.rowtide.cluster.UserException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Sends the request of a hook, and returns the status of its answer. */
final class HttpHook {
  private HttpHook() {}

  /** No message has the URL, which is often a secret in itself. */
  static long send(RunHook.Http http, HookVariables variables) {
    boolean json = http.payload().startsWith("{");
    String payload =
        variables.fill(
            http.payload(),
            (name, value) ->
                json
                    ? new String(JsonStringEncoder.getInstance().quoteAsString(value.toString()))
                    : value.toString());
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(
                  URI.create(
                      variables.fill(
                          http.url(), (name, value) -> URLEncoder.encode(value.toString(), UTF_8))))
              .timeout(http.timeout())
              .method(http.method(), HttpRequest.BodyPublishers.ofString(payload));
      if (json) {
        request.setHeader("Content-Type", "application/json");
      }
      http.headers().forEach((name, text) -> request.setHeader(name, variables.fill(text)));
      int status =
          HttpClient.newHttpClient()
              .send(request.build(), HttpResponse.BodyHandlers.discarding())
              .statusCode();
      if (status >= 400) {
        throw new UserException("its request was answered with status %s.".formatted(status));
      }
      return status;
    } catch (IllegalArgumentException malformed) {
      throw new UserException("its URL or one of its headers is malformed.");
    } catch (IOException unreachable) {
      throw new UserException(
          "its request got no answer (%s).".formatted(unreachable.getClass().getSimpleName()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted in a hook.", e);
    }
  }
}
