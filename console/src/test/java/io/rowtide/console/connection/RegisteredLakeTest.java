package io.rowtide.console.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.console.state.ConsoleStateFolder;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegisteredLakeTest {
  private static final RegisteredLake EXPORTS =
      new RegisteredLake(
          "exports",
          "target.url = s3://bucket/e/\r\n\r\ns3.access.key.id=id\r\ns3.secret.access.key=hu=sh");

  @Test
  void sinkIsReachedByTheStoredSettingsAlone(@TempDir Path folder) {
    new ConnectionRegistry(new ConsoleStateFolder(folder)).put(EXPORTS.checked());
    ConnectorConfig sink =
        new ConnectorConfig(
            "sink",
            Map.of(
                "connector.class", "FileSinkConnector",
                "target.url", "s3://bucket/e",
                "s3.endpoint", "http://127.0.0.1:1",
                "s3.secret.access.key", "${env:SECRET}"));

    assertThat(new ConnectionRegistry(new ConsoleStateFolder(folder)).resolve(sink).settings())
        .containsEntry("s3.secret.access.key", "hu=sh")
        .doesNotContainKey("s3.endpoint");
  }

  @Test
  void secretIsNeverShown() {
    assertThat(EXPORTS.shown().settings())
        .isEqualTo("s3.access.key.id=id\ns3.secret.access.key=\ntarget.url=s3://bucket/e/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hush                                                     | Line 1
          s3.region=r                                              | Give either
          target.url=s3://b;s3.secret.access.key=${env:hush}       | cannot look a reference up
          target.url=s3://b;s3.endpoint=http://127.0.0.1:1         | an access key of its own
          """)
  void slipIsRefusedWithoutBeingQuoted(String lines, String message) {
    assertThatThrownBy(new RegisteredLake("lake", lines.replace(';', '\n'))::checked)
        .isInstanceOf(UserException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }
}
