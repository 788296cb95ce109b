package io.rowtide.source.http;

import io.rowtide.core.Version;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.extract.spool.ExtractException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches whole pages, and tries one again where that can help. All tables share it. */
final class ApiClient {
  private static final Logger log = LoggerFactory.getLogger(ApiClient.class);
  private static final int MOST_REDIRECTS = 5;
  private static final Duration FIRST_DELAY = Duration.ofMillis(250);

  /** How hard one page is tried for, before its listing begins again. */
  enum Patience {
    SAMPLE(2, 3),
    LISTING(8, 300);

    private final int tries;
    private final int longestWaitSeconds;

    Patience(int tries, int longestWaitSeconds) {
      this.tries = tries;
      this.longestWaitSeconds = longestWaitSeconds;
    }
  }

  /** The address is the one that has answered, after any redirect. */
  @SuppressWarnings("ArrayRecordComponent") // No two are compared.
  record Response(URI address, List<String> links, byte[] body) {}

  private final HttpClient http;
  private final Duration timeout;
  private final ApiLogin login;
  private final RequestPacer pacer;

  ApiClient(Settings settings) {
    timeout = settings.get(HttpSettings.TIMEOUT);
    // Over plain HTTP, Java would ask to upgrade to version 2, which some servers refuse.
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
    login = new ApiLogin(settings, this);
    pacer = new RequestPacer(settings.get(HttpSettings.RATE));
  }

  /** Takes the page's name for messages, since its address may hold a key or a record's value. */
  Response get(URI first, String page, Patience patience)
      throws ExtractException, InterruptedException {
    URI address = first;
    boolean renewed = false;
    for (int failures = 0, redirects = 0; ; ) {
      pacer.await(Duration.ofSeconds(patience.longestWaitSeconds));
      String trouble;
      try {
        HttpRequest.Builder request =
            HttpRequest.newBuilder(address)
                .header("Accept", "application/json")
                .header("Accept-Encoding", "gzip")
                .header("User-Agent", "rowtide/" + Version.CURRENT);
        String token = login.addTo(request);
        HttpResponse<byte[]> response = send(request);
        int status = response.statusCode();
        boolean limited = pacer.follow(response.headers());
        Optional<String> location = response.headers().firstValue("Location");
        if (status == 200 || status == 204) {
          return new Response(address, response.headers().allValues("Link"), body(response));
        } else if (status / 100 == 3 && location.isPresent() && redirects++ < MOST_REDIRECTS) {
          address = ApiAddress.follow(address, location.get(), "a redirect from " + page);
          continue;
        } else if (status == 401 && !token.isEmpty() && !renewed) {
          login.expire(token);
          renewed = true;
          continue;
        } else if (!mayPass(status) && !(limited && status == 403)) {
          throw refusal(page, status);
        }
        trouble = "the API answered with status " + status;
      } catch (IOException failure) {
        if (ExceptionUtils.indexOfType(failure, LimitedBody.TooLarge.class) >= 0) {
          throw ExtractException.refused(
              "%s has over %,d bytes, which is the most that a response can."
                  .formatted(page, LimitedBody.MOST_BYTES),
              ExtractException.set(HttpSettings.PATH, "<an address that asks for smaller pages>"));
        }
        trouble = describe(failure);
      }
      renewed = false;
      if (++failures >= patience.tries) {
        throw ExtractException.outage(
            "%s cannot be had: %s.".formatted(page, trouble),
            ExtractException.manual("check connection.url, and that the API is up"));
      }
      log.info("Asking for {} again: {}.", page, trouble);
      Thread.sleep(FIRST_DELAY.toMillis() << (failures - 1));
    }
  }

  HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
    Future<HttpResponse<byte[]>> response =
        http.sendAsync(request.build(), head -> new LimitedBody());
    try {
      return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException slow) {
      throw new HttpTimeoutException("no whole response came within request.timeout.ms");
    } catch (ExecutionException failed) {
      throw new IOException(failed.getCause());
    } finally {
      response.cancel(true);
    }
  }

  static boolean mayPass(int status) {
    return status == 408 || status == 429 || status >= 500;
  }

  /** With no body, a listing would seem to have lost all its records. */
  private static byte[] body(HttpResponse<byte[]> response) throws IOException {
    byte[] body = response.body();
    if (body.length > 0
        && response.headers().firstValue("Content-Encoding").orElse("").equalsIgnoreCase("gzip")) {
      body =
          new GZIPInputStream(new ByteArrayInputStream(body))
              .readNBytes(LimitedBody.MOST_BYTES + 1);
    }
    if (body.length > LimitedBody.MOST_BYTES) {
      throw new LimitedBody.TooLarge();
    } else if (body.length == 0 && response.statusCode() == 200) {
      throw new IOException("the response is empty");
    }
    return body;
  }

  private static String describe(IOException failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    if (root instanceof UnresolvedAddressException) {
      return "its host has no address";
    } else if (ExceptionUtils.indexOfType(failure, ConnectException.class) >= 0) {
      return "its server takes no connection";
    }
    return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
  }

  /** The body is left out, since it may quote a key or a record. */
  private static ExtractException refusal(String page, int status) {
    return ExtractException.refused(
        "the API answered the request for %s with status %s.".formatted(page, status),
        status == 401 || status == 403
            ? ExtractException.manual(
                "give the connector credentials that are current, and may read this listing")
            : ExtractException.manual(
                "check connection.url, source.path and the names of the parameters against the API's reference"));
  }
}
