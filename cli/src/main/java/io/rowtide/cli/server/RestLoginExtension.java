package io.rowtide.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.rest.ConnectRestExtension;
import org.apache.kafka.connect.rest.ConnectRestExtensionContext;

/**
 * Runs inside a local worker, and turns away each request without the one authorization. Another
 * user of the machine could otherwise post a connector that sends them the worker's secrets.
 */
public final class RestLoginExtension implements ConnectRestExtension, ContainerRequestFilter {
  /** The environment variable that holds the header's value. */
  static final String VARIABLE = "ROWTIDE_REST_AUTHORIZATION";

  private final byte[] wanted = Objects.requireNonNull(System.getenv(VARIABLE)).getBytes(UTF_8);

  @Override
  public void filter(ContainerRequestContext request) {
    String given = Objects.requireNonNullElse(request.getHeaderString("Authorization"), "");
    if (!MessageDigest.isEqual(wanted, given.getBytes(UTF_8))) {
      request.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
    }
  }

  @Override
  public void register(ConnectRestExtensionContext context) {
    context.configurable().register(this);
  }

  @Override
  public String version() {
    return "1";
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
