package io.rowtide.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.extract.spool.ExtractException;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The headers of an API's requests, among them its credentials. */
final class ApiLogin {
  private static final String AUTHORIZATION = "Authorization";
  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]*");

  private final Settings settings;
  private final ApiClient client;
  private @Nullable String accessToken;

  ApiLogin(Settings settings, ApiClient client) {
    this.settings = settings;
    this.client = client;
  }

  static void check(Settings settings, Problems problems) {
    String token = settings.get(HttpSettings.TOKEN).strip();
    boolean hasUser = !settings.get(HttpSettings.USER).isEmpty();
    boolean hasPassword = !settings.get(HttpSettings.PASSWORD).isEmpty();
    String tokenHeader = settings.get(HttpSettings.TOKEN_HEADER);
    if (!token.isEmpty() && (hasUser || hasPassword)) {
      problems.add(HttpSettings.TOKEN, "A token and a user each sign in. Remove one of them.");
    } else if (!HEADER_VALUE.matcher(token).matches()) {
      problems.add(
          HttpSettings.TOKEN,
          "It has a line break, or a character that is not ASCII. Paste it again.");
    } else if (!tokenHeader.isEmpty() && (token.isEmpty() || !isSettable(tokenHeader))) {
      problems.add(
          HttpSettings.TOKEN_HEADER,
          "Write a header's name, such as X-API-Key, and its value in connection.token.");
    } else if (settings.get(HttpSettings.OAUTH_URL).isPresent() && !(hasUser && hasPassword)) {
      problems.add(
          HttpSettings.OAUTH_URL,
          "Give the client's id in connection.user, and its secret in connection.password.");
    }
    settings
        .withPrefix(HttpSettings.HEADER_PREFIX)
        .forEach(
            (name, value) -> {
              String key = HttpSettings.HEADER_PREFIX + name;
              if (name.matches("(?i).*(authorization|api-?key|token|secret|cookie).*")) {
                problems.add(
                    key,
                    "This setting is no secret, so Connect would log it. Put the value in connection.token, and the header's name in connection.token.header.");
              } else if (!isSettable(name) || !HEADER_VALUE.matcher(value.strip()).matches()) {
                problems.add(
                    key,
                    "A request cannot have this header. Remove it, or write its name and value in ASCII.");
              }
            });
  }

  private static boolean isSettable(String header) {
    return header.matches("(?i)(?!(connection|content-length|expect|host|upgrade)$)[\\w.-]+");
  }

  /** Returns the OAuth token that it has used, or else the empty text. */
  String addTo(HttpRequest.Builder request)
      throws ExtractException, IOException, InterruptedException {
    settings
        .withPrefix(HttpSettings.HEADER_PREFIX)
        .forEach((name, value) -> request.setHeader(name, value.strip()));
    String token = settings.get(HttpSettings.TOKEN).strip();
    String header = settings.get(HttpSettings.TOKEN_HEADER);
    String user = settings.get(HttpSettings.USER);
    String password = settings.get(HttpSettings.PASSWORD);
    if (settings.get(HttpSettings.OAUTH_URL).isPresent()) {
      String current = accessToken();
      request.setHeader(AUTHORIZATION, "Bearer " + current);
      return current;
    } else if (!header.isEmpty()) {
      request.setHeader(header, token);
    } else if (!token.isEmpty()) {
      request.setHeader(AUTHORIZATION, "Bearer " + token.replaceFirst("(?i)^bearer +", ""));
    } else if (!user.isEmpty() || !password.isEmpty()) {
      request.setHeader(AUTHORIZATION, basic(user, password));
    }
    return "";
  }

  /** Takes a token that the API has turned down. Another table may have replaced it already. */
  synchronized void expire(String token) {
    accessToken = token.equals(accessToken) ? null : accessToken;
  }

  /** The standard has every server take a basic login, but some take only the form's fields. */
  private synchronized String accessToken()
      throws ExtractException, IOException, InterruptedException {
    if (accessToken != null) {
      return accessToken;
    }
    String id = ApiAddress.encode(settings.get(HttpSettings.USER));
    String secret = ApiAddress.encode(settings.get(HttpSettings.PASSWORD));
    HttpResponse<byte[]> response =
        client.send(tokenRequest("").header(AUTHORIZATION, basic(id, secret)));
    if (response.statusCode() == 400 || response.statusCode() == 401) {
      response = client.send(tokenRequest("&client_id=" + id + "&client_secret=" + secret));
    }
    if (ApiClient.mayPass(response.statusCode())) {
      throw new IOException("connection.oauth.url answered with status " + response.statusCode());
    }
    accessToken = response.statusCode() == 200 ? tokenIn(response.body()) : null;
    if (accessToken == null) {
      throw ExtractException.refused(
          "connection.oauth.url gave no token, and answered with status %s."
              .formatted(response.statusCode()),
          ExtractException.manual(
              "check connection.oauth.url, connection.oauth.scope, and the client's id and secret"));
    }
    return accessToken;
  }

  private HttpRequest.Builder tokenRequest(String fields) {
    String scope = settings.get(HttpSettings.OAUTH_SCOPE);
    return HttpRequest.newBuilder(settings.get(HttpSettings.OAUTH_URL).orElseThrow())
        .header("Content-Type", "application/x-www-form-urlencoded")
        .header("Accept", "application/json")
        .POST(
            HttpRequest.BodyPublishers.ofString(
                "grant_type=client_credentials"
                    + (scope.isEmpty() ? "" : "&scope=" + ApiAddress.encode(scope))
                    + fields));
  }

  private static @Nullable String tokenIn(byte[] body) {
    try {
      String token = new ObjectMapper().readTree(body).path("access_token").asText("");
      return token.isEmpty() || !HEADER_VALUE.matcher(token).matches() ? null : token;
    } catch (IOException notJson) {
      return null;
    }
  }

  private static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }
}
