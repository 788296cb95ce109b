package io.rowtide.tests.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.StripeMock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page of a mirror of files or of an API, whose source has no connection. */
@Tag("long")
class ConsoleExtractsIT extends ConsoleCase {
  @Test
  void aMirrorOfFilesIsVerifiedAndMendedWithNoConnectionToThem() throws IOException {
    // As the operator's ROWTIDE_ALLOWED_FOLDERS would, which no test can set in its own process.
    AllowedFolders.lift();
    Path inbox = Files.createDirectories(Servers.inbox().resolve(pipeline.prefix()));
    Files.writeString(inbox.resolve("orders.csv"), "id,note\n1,one\n2,two\n");
    start(
        Map.of(
            "connector.class", "io.rowtide.lake.FileSourceConnector",
            "connection.url", inbox.toString(),
            "source.path", "*.csv",
            "file.settle.ms", "0"));
    assertThat(browser.text()).doesNotContain("no connection");
    browser.click("Check drift");
    browser.awaitText("No drift");
    browser.click("Verify");
    browser.awaitText("The mirror equals the source: 2 rows.");
    browser.shoot("files");

    Files.writeString(inbox.resolve("orders.csv"), "id,note\n1,café\n", ISO_8859_1);
    awaitState("Blocked");
    browser.shoot("files-blocked");
    browser.click("Change the setting");
    browser.fill("value0", "windows-1252");
    confirm("Change the setting");
    pipeline.awaitAsserted(
        () -> assertThat(target.column("SELECT note FROM orders")).containsExactly("café"));
  }

  @Test
  void anApisTokenIsChangedOnItsMirrorsPage() throws IOException {
    source.execute(
        "CREATE TABLE customers (id text PRIMARY KEY, updated bigint)",
        "INSERT INTO customers VALUES ('cus_1', 1)");
    try (StripeMock stripe = new StripeMock(source)) {
      start(
          Map.of(
              "connector.class", "io.rowtide.source.HttpSourceConnector",
              "connection.url", stripe.url(),
              "connection.token", stripe.key(),
              "source.path", "/v1/customers?limit=100",
              "records", "data",
              "pagination", "none"));
      browser.click("Verify");
      browser.awaitText("The mirror equals the source: 1 row.");
      stripe.rollKey();
      source.execute("INSERT INTO customers VALUES ('cus_2', 2)");
      browser.awaitText("Change the login");
      browser.shoot("api-refused");
      browser.click("Change the login");
      browser.fill("connection.token", stripe.key() + Keys.ENTER);

      awaitState("Current");
      pipeline.awaitAsserted(() -> assertThat(target.rows("SELECT 1 FROM orders")).hasSize(2));
      assertThat(browser.text()).doesNotContain(stripe.key());

      verifyBehindAReference(stripe.key());
    }
  }

  /** The shared worker has no config provider, and takes the config only with its table held. */
  private void verifyBehindAReference(String token) {
    pipeline.sourceConnector().pause();
    cluster
        .client()
        .patch(
            pipeline.sourceConnector().name(),
            Map.of(
                "connection.token",
                "${env:API_TOKEN}",
                "table.public.orders.block.action",
                "pause"));
    pipeline.await(
        "the page to ask for the token",
        () -> {
          browser.click("Check drift");
          return browser.count("dialog") > 0;
        });
    confirm("Cancel");
    browser.click("Verify");
    browser.fill("connection.token", token + Keys.ENTER);
    browser.awaitText("The mirror equals the source: 2 rows.");
  }

  private void start(Map<String, String> settings) {
    Connector extract = pipeline.sourceConnector().expectHeldTables();
    source.connectionConfig().keySet().forEach(extract::unset);
    extract.unset("heartbeat.interval.ms").set(settings).set("tables", "public.orders");
    extract.set("key.columns", "id").set("poll.interval.ms", 500);
    pipeline.start();
    openConsole();
    awaitCurrent(1);
    visit("orders");
  }
}
