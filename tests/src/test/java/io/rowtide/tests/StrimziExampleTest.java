package io.rowtide.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** The Strimzi example confines what a connector can read, and who can reach the workers. */
class StrimziExampleTest {
  private static final Map<String, String> POD =
      Map.of("ADVERTISED_HOSTNAME", "a", "SHOP_PASSWORD", "b", "AWS_SECRET_ACCESS_KEY", "c");

  private static JsonNode read(String file) throws IOException {
    Path path = Path.of("../config-examples/strimzi", file);
    return new ObjectMapper().valueToTree(new Yaml().load(Files.readString(path)));
  }

  /** Strimzi's own provider has the pattern .* unless the resource gives another. */
  private static Set<String> readableThrough(String provider) throws IOException {
    String key = "config.providers.%s.param.allowlist.pattern".formatted(provider);
    String pattern = read("kafka-connect.yaml").at("/spec/config").path(key).asText(".*");
    try (EnvVarConfigProvider variables = new EnvVarConfigProvider(POD)) {
      variables.configure(Map.of("allowlist.pattern", pattern));
      return variables.get("").data().keySet();
    }
  }

  @Test
  void noProviderGivesAVariableThatIsNotMeantForIt() throws IOException {
    assertThat(readableThrough("env")).containsExactly("SHOP_PASSWORD");
    assertThat(readableThrough("strimzienv")).containsExactly("ADVERTISED_HOSTNAME");
  }

  @Test
  void thePolicySelectsTheExamplesWorkers() throws IOException {
    String cluster = read("kafka-connect.yaml").at("/metadata/name").asText();
    JsonNode labels = read("console-network-policy.yaml").at("/spec/podSelector/matchLabels");

    assertThat(labels.path("strimzi.io/cluster").asText()).isEqualTo(cluster);
    assertThat(labels.path("strimzi.io/name").asText()).isEqualTo(cluster + "-connect");
  }
}
