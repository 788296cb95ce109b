package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.console.connection.RegisteredLake;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Connections are edited and removed only as the user meant. */
@Tag("long")
class ConsoleConnectionsIT extends ConsoleCase {
  @Test
  void aChangedPasswordReachesTheConnectorsAndMendsTheMirror() throws IOException {
    createTables("orders");
    String user = pipeline.prefix() + "_app";
    source.execute("CREATE ROLE %s SUPERUSER LOGIN PASSWORD 'first-secret'".formatted(user));
    pipeline
        .sourceConnector()
        .set("connection.user", user)
        .set("connection.password", "first-secret");
    pipeline
        .sinkConnector()
        .set("connection.user", user)
        .set("connection.password", "first-secret");
    pipeline.sourceConnector().set("retry.timeout.ms", 1000).expectHeldTables();
    pipeline.sinkConnector().set("retry.timeout.ms", 1000).expectHeldTables();
    pipeline.start().awaitMirrored("orders");
    console = browser.openConsole(cluster.client(), folder);
    console.addConnection("shop", source.login().url(), user, "first-secret");
    console.addConnection("warehouse", target.login().url(), user, "first-secret");
    awaitCurrent(1);
    visit("orders");

    source.execute(
        "ALTER ROLE %s PASSWORD 'second-secret'".formatted(user),
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '%s'"
            .formatted(user),
        "INSERT INTO orders VALUES (3, 'three')");
    browser.awaitText("password authentication failed", "Edit the connection shop");
    browser.shoot("wrong-password");
    browser.click("Edit the connection shop");
    browser.fill("password", "a-typing-mistake" + Keys.ENTER);
    browser.awaitText(By.tagName("dialog"), "Cannot connect");
    assertThat(console.connections().get("shop").password()).isEqualTo("first-secret");
    browser.fill("password", "second-secret");
    browser.shoot("connection-edit");
    browser.click("Save");
    browser.awaitGone("Edit shop");
    browser.click("Edit the connection warehouse");
    browser.fill("password", "second-secret" + Keys.ENTER);
    browser.awaitGone("Edit warehouse");

    awaitState("Current");
    pipeline.awaitMirrored("orders");
    assertThat(browser.text()).doesNotContain("second-secret");
    assertThat(folder.resolve("audit.jsonl")).content().doesNotContain("second-secret");
  }

  @Test
  void aDoubleClickOnRemoveAsksAndRemovesOne() throws IOException {
    openConnections();
    browser.mouse().doubleClick(browser.element("tbody .warning")).perform();
    browser.awaitText("Remove shop?");
    assertThat(browser.count("dialog")).isOne();
    assertThat(console.connections().all()).hasSize(2);
    browser.shoot("connection-remove");
    browser.mouse().doubleClick(browser.element("dialog .danger")).perform();

    browser.awaitText("Removed.");
    assertThat(browser.count("dialog")).isZero();
    assertThat(console.connections().all())
        .extracting(RegisteredConnection::name)
        .containsExactly("warehouse");
  }

  @Test
  void aNameThatIsTakenInAnotherCaseAsksAndKeepsThePassword() {
    openConnections();
    RegisteredConnection stored = console.connections().get("shop");
    browser.fill("name", "SHOP");
    browser.fill("url", target.login().url());
    browser.fill("user", stored.user());
    browser.click("Save");
    browser.awaitText("Replace shop?", "There is already a connection named shop.");
    browser.click("Replace");
    browser.awaitText("Type the password again");
    browser.click("Cancel");
    assertThat(console.connections().get("shop")).isEqualTo(stored);

    browser.fill("url", stored.url());
    browser.click("Save");
    confirm("Replace");
    browser.awaitText(By.tagName("table"), "SHOP");
    assertThat(console.connections().get("shop").password()).isEqualTo(stored.password());
  }

  @Test
  void anErrorIsReadableAndGivesNoShortPasswordAway() {
    openConnections();
    browser.fill("name", "other");
    browser.fill("url", source.login().url());
    browser.fill("user", source.login().user());
    for (String password : new String[] {"p", "password", source.login().user()}) {
      browser.fill("password", password);
      browser.awaitGone("Cannot connect");
      browser.element("form button").click();
      browser.awaitText(
          "password authentication failed for user \"%s\"".formatted(source.login().user()));
      assertThat(browser.text()).doesNotContain("[hidden]");
    }
  }

  @Test
  void aLakeIsEditedAndItsSecretStays() {
    openConsole();
    String settings =
        "target.url=" + folder.toUri() + "\ns3.access.key.id=id\ns3.secret.access.key=its-secret";
    console.connections().put(new RegisteredLake("pond", settings));
    browser.click("Connections");
    browser.element("tbody tr:last-child button:nth-child(2)").click();
    browser.element("dialog [name=name]").sendKeys(Keys.END, "s");
    assertThat(browser.element("dialog textarea").getDomProperty("value"))
        .doesNotContain("its-secret");
    confirm("Save");

    browser.awaitText(By.tagName("table"), "ponds");
    assertThat(console.connections().named("ponds").forConsole()).containsValue("its-secret");
  }

  private void openConnections() {
    openConsole();
    browser.click("Connections");
    browser.awaitText(By.tagName("table"), "warehouse");
  }
}
