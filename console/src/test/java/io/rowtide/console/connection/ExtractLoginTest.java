package io.rowtide.console.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SourceConnectorType;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExtractLoginTest {
  @Test
  void aReferenceMustBeTypedAndNothingElseCanBe() {
    ConnectorConfig api =
        source(SourceConnectorType.HTTP)
            .with(Map.of("connection.url", "http://127.0.0.1:1", "connection.token", "${env:KEY}"));

    assertThatThrownBy(() -> ExtractLogin.forConsole(api, Map.of()))
        .hasMessageContaining("“Token”");
    assertThat(ExtractLogin.forConsole(api, Map.of("connection.token", "t", "connection.url", "u")))
        .isEqualTo(api.with("connection.token", "t"));
  }

  @Test
  void theConsolesOwnCredentialsGoToNoEndpointOfAConnectors() {
    ConnectorConfig files =
        source(SourceConnectorType.FILE).with("s3.endpoint", "http://127.0.0.1:1");

    assertThatThrownBy(() -> ExtractLogin.forConsole(files, Map.of()))
        .hasMessageContaining("no access key");
  }

  private static ConnectorConfig source(SourceConnectorType type) {
    return new ConnectorConfig("source", Map.of(ConnectorConfig.CLASS, type.className()));
  }
}
