package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.server.LocalServer;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.console.ConsoleServer;
import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The wizard keeps masks and refuses what would do harm, and an orphan is let go from its page. */
class WizardGuardsIT {
  @TempDir Path folder;
  @AutoClose private final Pipeline pipeline = new Pipeline();
  @AutoClose private final Browser browser = new Browser();
  private final Database source = pipeline.source();
  private final Database target = pipeline.target();
  private final ConnectCluster cluster = new ConnectCluster(pipeline.worker().client());
  private final String marker = "marker-" + UUID.randomUUID();

  @Test
  void maskOutlastsWideningAndSlipsAreRefused() throws IOException {
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY, email text); INSERT INTO users VALUES (1, '%s')"
            .formatted(marker),
        "CREATE TABLE shops (id int PRIMARY KEY, email text); INSERT INTO shops VALUES (1, 'info')");
    try (ConsoleServer console = open()) {
      browser.open(console.url().resolve("/#/new"));
      maskOneTableIntoItself();
      widen();
      maskAColumnThatIsYetToCome();

      browser.click("Create mirror");
      browser.awaitText("Created.");
      pipeline.awaitMirrored("shops");
      pipeline.awaitAsserted(
          () -> assertThat(target.column("SELECT length(email) FROM users")).containsExactly("64"));
      assertThat(pipeline.topics().read(pipeline.prefix() + "_log.public.users").toString())
          .contains("email")
          .doesNotContain(marker);
      assertThat(Files.readString(pipeline.worker().log())).doesNotContain(marker);
    } finally {
      cluster
          .connectors(name -> name.startsWith(pipeline.prefix()))
          .forEach(left -> cluster.client().delete(left.name()));
    }
  }

  private void maskOneTableIntoItself() {
    browser.awaitText("Which tables?");
    browser.tabTo("source");
    browser.press("shop");
    browser.awaitText("public.users");
    browser.fill("table", "public.users" + Keys.ENTER);
    browser.fill("name", pipeline.prefix());
    goToLastStep("shop");
    browser.awaitText("public.users would be its own mirror");
    browser.click("Mask a column");
    browser.press("email");
    browser.fill("maskSecret", "a secret that is long" + Keys.TAB);
    browser.click("Create mirror");
    pipeline.await(
        "the refusal", () -> browser.text().split("would be its own mirror", -1).length == 3);
    assertThat(browser.text()).doesNotContain("TRUNCATE", "ALTER TABLE");
  }

  private void widen() {
    for (String step :
        List.of("How often", "How are changes", "Where do they go?", "Which tables?")) {
      browser.click("Back");
      browser.awaitText(step);
    }
    browser.tabTo("public.users");
    browser.press(Keys.SPACE);
    browser.fill("table", "public.*" + Keys.ENTER);
    goToLastStep("warehouse");
    browser.awaitText("public.shops", "would be sent in the clear");
    browser.fill("keptColumns", "email" + Keys.TAB);
    browser.awaitText("character varying(64)");
  }

  private void maskAColumnThatIsYetToCome() {
    browser.click("Mask a column");
    browser.press("emial", Keys.TAB);
    browser.awaitText("public.*.\"emial\"", "The nearest column is email");
    browser.fill("futureColumns", "emial" + Keys.TAB);
    browser.awaitText("character varying(64)");
  }

  @Test
  void orphanIsReleased() {
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY)",
        "CREATE TABLE shops (id int PRIMARY KEY, email text); INSERT INTO shops VALUES (1, 'info')");
    pipeline.start().awaitMirrored("shops");
    try (ConsoleServer console = open()) {
      browser.open(console.url().resolve("/#/"));
      releaseADroppedTable();
    }
  }

  private ConsoleServer open() {
    ConsoleServer console =
        new ConsoleServer(
            cluster,
            new ConsoleServer.Options(
                LocalServer.HOST, 0, Optional.empty(), folder, Optional.empty()));
    register(console, "shop", source);
    register(console, "warehouse", target);
    browser.open(console.ownersLink());
    browser.awaitText("New mirror");
    return console;
  }

  private void releaseADroppedTable() {
    browser.click("public.shops");
    source.execute("DROP TABLE shops");
    browser.awaitText(By.className("route"), "Orphaned");
    browser.click("Release");
    browser.awaitText("The mirror table stays");
    browser.click("Release");
    browser.awaitText("Released public.shops");
    pipeline.await(
        "it to leave the list", () -> !browser.texts("tbody .name").contains("public.shops"));
    assertThat(target.column("SELECT email FROM shops")).containsExactly("info");
  }

  private void goToLastStep(String destination) {
    browser.click("Next");
    browser.awaitText("Where do they go?");
    browser.tabTo("destination");
    browser.press(destination, Keys.TAB);
    browser.click("Next");
    browser.awaitText("It needs a cursor column");
    browser.click("Next");
    browser.awaitText("How often");
    browser.click("Next");
    browser.awaitText("What does the mirror keep?");
  }

  private static void register(ConsoleServer console, String name, Database database) {
    var login = database.login();
    console
        .connections()
        .put(new RegisteredConnection(name, login.url(), login.user(), login.password(), "", ""));
  }
}
