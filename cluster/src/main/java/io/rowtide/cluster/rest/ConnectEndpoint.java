package io.rowtide.cluster.rest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whatever answers the requests of Connect's REST API: a worker over HTTP, or one in this JVM. */
public interface ConnectEndpoint {
  ObjectMapper JSON = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** Throws {@link ConnectRestException} for a refusal. */
  JsonNode exchange(String method, String path, @Nullable JsonNode body);

  default JsonNode send(String method, String path) {
    return exchange(method, path, null);
  }

  default JsonNode send(String method, String path, Object body) {
    return exchange(method, path, JSON.valueToTree(body));
  }

  /** Empty if the worker refuses with this status. */
  default Optional<JsonNode> getUnless(int status, String path) {
    try {
      return Optional.of(send("GET", path));
    } catch (ConnectRestException refused) {
      if (refused.status() == status) {
        return Optional.empty();
      }
      throw refused;
    }
  }
}
