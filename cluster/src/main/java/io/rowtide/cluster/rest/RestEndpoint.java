package io.rowtide.cluster.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** JSON over HTTP to one worker. */
final class RestEndpoint implements ConnectEndpoint {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Duration REBALANCE_PAUSE = Duration.ofMillis(100);
  private static final int REBALANCE_RETRIES = 300;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private final URI worker;
  private final Optional<String> authorization;

  RestEndpoint(URI worker, Optional<String> authorization) {
    this.authorization = authorization;
    this.worker = worker;
  }

  @Override
  public JsonNode exchange(String method, String path, @Nullable JsonNode body) {
    // The API may lie under a path, behind a proxy.
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(worker.toString().replaceFirst("/+$", "") + path))
            .method(
                method,
                body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body.toString()))
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .timeout(TIMEOUT);
    authorization.ifPresent(value -> builder.header("Authorization", value));
    HttpRequest request = builder.build();
    try {
      HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
      for (int retry = 0; retry < REBALANCE_RETRIES && isRebalancing(response); retry++) {
        Thread.sleep(REBALANCE_PAUSE.toMillis());
        response = http.send(request, BodyHandlers.ofString());
      }
      return answer(response);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot reach Connect at %s (%s). Check that a worker listens there."
              .formatted(
                  worker, Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName())),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + worker, e);
    }
  }

  private JsonNode answer(HttpResponse<String> response) {
    int status = response.statusCode();
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED
        || status == HttpURLConnection.HTTP_FORBIDDEN) {
      throw new ConnectRestException(
          status,
          "Connect at %s refused the login (%s). Check --user with ROWTIDE_CONNECT_PASSWORD, or ROWTIDE_CONNECT_TOKEN."
              .formatted(worker, status));
    }
    try {
      JsonNode answer = JSON.readTree(response.body());
      if (status >= HttpURLConnection.HTTP_MULT_CHOICE) {
        throw new ConnectRestException(
            status, answer.path("message").asText("Connect answered with status " + status + "."));
      }
      return answer;
    } catch (JsonProcessingException notJson) {
      throw new ConnectRestException(
          status,
          "%s answered with status %s, and not as Connect does. Check the URL."
              .formatted(worker, status));
    }
  }

  /** Connect answers 409 both while it rebalances and for a name that is taken. */
  private static boolean isRebalancing(HttpResponse<String> response) {
    return switch (response.statusCode()) {
      case HttpURLConnection.HTTP_CONFLICT -> !response.body().contains("already exists");
      case HttpURLConnection.HTTP_INTERNAL_ERROR ->
          response.body().contains("a rebalance is expected");
      default -> false;
    };
  }
}
