package io.rowtide.cli.connect;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** JSON over HTTP to one worker. */
final class RestEndpoint {
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Duration REBALANCE_PAUSE = Duration.ofMillis(100);
  private static final int REBALANCE_RETRIES = 300;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI worker;

  RestEndpoint(URI worker) {
    this.worker = worker;
  }

  JsonNode send(String method, String path) {
    return exchange(method, path, BodyPublishers.noBody());
  }

  JsonNode send(String method, String path, Object body) {
    return exchange(method, path, BodyPublishers.ofString(JSON.valueToTree(body).toString()));
  }

  private JsonNode exchange(String method, String path, BodyPublisher body) {
    HttpRequest request =
        HttpRequest.newBuilder(worker.resolve(path))
            .method(method, body)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .timeout(TIMEOUT)
            .build();
    try {
      HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
      for (int retry = 0; retry < REBALANCE_RETRIES && isRebalancing(response); retry++) {
        Thread.sleep(REBALANCE_PAUSE.toMillis());
        response = http.send(request, BodyHandlers.ofString());
      }
      JsonNode answer = JSON.readTree(response.body());
      if (response.statusCode() >= HttpURLConnection.HTTP_BAD_REQUEST) {
        throw new ConnectRestException(
            response.statusCode(), answer.path("message").asText(response.body()));
      }
      return answer;
    } catch (IOException e) {
      throw new UncheckedIOException("%s %s failed.".formatted(method, request.uri()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + worker, e);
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
