package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.console.ConsoleServer;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A SQLite file becomes a connection, and then a mirror, in the console. */
@Tag("long")
class DriverSourceConsoleIT {
  @TempDir Path folder;
  @AutoClose private final Pipeline pipeline = new Pipeline();
  @AutoClose private final Browser browser = new Browser();
  private final ConnectCluster cluster = new ConnectCluster(pipeline.worker().client());

  @Test
  void theWizardOffersWhatAQueryCanDo() throws IOException, SQLException {
    String url =
        "jdbc:sqlite:"
            + Files.createDirectories(Servers.inbox()).resolve(pipeline.prefix() + ".db");
    try (Session shop = new Session(DriverManager.getConnection(url))) {
      shop.execute(
          "CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT)",
          "INSERT INTO users VALUES (1, 'one')");
    }
    // As the operator's ROWTIDE_ALLOWED_FOLDERS would, which no test can set in its own process.
    AllowedFolders.lift();
    try (ConsoleServer console = browser.openConsole(pipeline.worker().client(), folder)) {
      browser.awaitText("New mirror");
      browser.open(console.url().resolve("/#/connections"));
      browser.register("warehouse", pipeline.target());
      browser.fill("name", "shop");
      browser.fill("url", "jdbc:db2://127.0.0.1:1/shop");
      browser.click("Save");
      browser.awaitText("no driver takes");
      browser.fill("url", url);
      browser.script("[...document.querySelectorAll('form button')][0].click()");
      browser.awaitText("SQLite 3");
      browser.click("Save");
      browser.awaitText(By.tagName("table"), "jdbc:sqlite:");

      browser.open(console.url().resolve("/#/new"));
      browser.awaitText("Which tables?");
      browser.tabTo("source");
      browser.press("shop");
      browser.awaitText("main.users");
      browser.fill("table", "main.users" + Keys.ENTER);
      browser.fill("name", pipeline.prefix());
      browser.click("Next");
      browser.awaitText("Where do they go?");
      browser.tabTo("destination");
      browser.press("warehouse", Keys.TAB);
      browser.click("Next");
      browser.awaitText("can be read only by query");
      browser.click("Next");
      browser.awaitText("How often");
      browser.click("Next");
      browser.awaitText("CREATE TABLE");
      browser.click("Create mirror");
      browser.awaitText("Created.");
      pipeline.awaitAsserted(
          () ->
              assertThat(pipeline.target().column("SELECT name FROM users"))
                  .containsExactly("one"));
      browser.awaitText("main.users", "Current");
    } finally {
      cluster
          .connectors(name -> name.startsWith(pipeline.prefix()))
          .forEach(left -> cluster.client().delete(left.name()));
    }
  }
}
