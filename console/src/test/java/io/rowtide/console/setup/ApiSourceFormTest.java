package io.rowtide.console.setup;

import static io.rowtide.console.setup.LoginHolder.CONSOLE;
import static io.rowtide.console.setup.LoginHolder.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.config.NamedSources;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.state.ConsoleStateFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiSourceFormTest {
  private static final String REFERENCE = "${env:API_KEY}";

  @TempDir Path folder;

  private Map<String, String> login(
      LoginHolder holder, String user, String secret, String workerSecret, String headers) {
    return new ApiSourceForm(
            "http://127.0.0.1:1", "", user, "", "", secret, workerSecret, headers, "", List.of())
        .logins(new ConnectionRegistry(new ConsoleStateFolder(folder)), holder)
        .getOrDefault(NamedSources.SOLE, Map.of());
  }

  @Test
  void workersGetTheReferenceAndOnlyTheConsoleTheSecret() {
    assertThat(login(CONSOLE, "", "hush", REFERENCE, "")).containsEntry("connection.token", "hush");
    assertThat(login(WORKERS, "", "hush", REFERENCE, "Stripe-Version: 1"))
        .containsEntry("connection.token", REFERENCE)
        .containsEntry("request.header.Stripe-Version", "1")
        .doesNotContainValue("hush");
    assertThat(login(WORKERS, "client", "hush", REFERENCE, ""))
        .containsEntry("connection.password", REFERENCE)
        .doesNotContainKey("connection.token");
  }

  @Test
  void aMisplacedSecretIsRefusedAndNotQuoted() {
    assertThatThrownBy(() -> login(WORKERS, "", "one", "hush", ""))
        .hasMessageContaining("write a reference")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> login(WORKERS, "", "one", "", "Bearer hush"))
        .hasMessageContaining("each header on a line")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> login(WORKERS, "", "one", "", "X-Note: " + REFERENCE))
        .hasMessageContaining("only the fields for secrets");
  }
}
