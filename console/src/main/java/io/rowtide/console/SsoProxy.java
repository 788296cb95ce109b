package io.rowtide.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.console.access.ConsoleUser;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A team's own single sign-on, in front of the console.
 *
 * @param header names the user
 * @param secret shows that a request came through the proxy, and not around it
 */
public record SsoProxy(String header, String secret, List<String> editors) {
  public static final String SECRET_HEADER = "X-Rowtide-Proxy-Secret";
  public static final int SHORTEST_SECRET = 16;

  Optional<ConsoleUser> userOf(UnaryOperator<@Nullable String> headers) {
    String given = Objects.requireNonNullElse(headers.apply(SECRET_HEADER), "");
    String name = Objects.requireNonNullElse(headers.apply(header), "");
    if (name.isBlank() || !MessageDigest.isEqual(secret.getBytes(UTF_8), given.getBytes(UTF_8))) {
      return Optional.empty();
    }
    boolean edits = editors.stream().map(String::strip).anyMatch(name::equalsIgnoreCase);
    return Optional.of(
        new ConsoleUser(name, edits ? ConsoleUser.Role.EDITOR : ConsoleUser.Role.VIEWER));
  }

  @Override
  public String toString() {
    return "Proxy by " + header;
  }
}
