package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.crash.Proxy;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** The pages show nothing old as if it were current, and keep out of their user's way. */
@Tag("long")
class ConsoleLivePagesIT extends ConsoleCase {
  @Test
  void pagesSayThatTheyAreStaleWhileTheConsoleHangsOrIsGone() throws IOException {
    createTables("orders");
    mirror("orders");
    try (Proxy network = new Proxy(console.url().getPort())) {
      browser.open(URI.create("http://127.0.0.1:" + network.port()));
      awaitCurrent(1);
      network.stall();
      awaitStale();
      browser.shoot("stale-list");
      network.mend();
      awaitCurrent(1);

      visit("orders");
      awaitState("Current");
      network.stall();
      awaitStale();
      browser.shoot("stale-detail");
      network.mend();
      awaitState("Current");

      network.hangUp(true);
      awaitStale();
    }
  }

  @Test
  void totalsAndVersionsAreTheLastKnownOrUnknownWhileTheTargetIsDown() throws IOException {
    createTables("orders");
    mirror("orders");
    visit("orders");
    browser.awaitText("+2", "Version 1");
    source.execute("ALTER DATABASE %s ALLOW_CONNECTIONS false".formatted(target.name()));
    try {
      awaitState("Unknown");
      browser.awaitText("+2", "as of ", "These are the last that were known.", "Version 1");
      browser.shoot("target-down");

      console.close();
      console = browser.openConsole(cluster.client(), folder.resolve("another"));
      connect("warehouse", target);
      browser.awaitText("Cannot read the target");
      assertThat(browser.texts("tbody td:last-child")).containsExactly("Unknown");
      visit("orders");
      browser.awaitText("In all\nUnknown", "They are not known while the target cannot be read.");
    } finally {
      source.execute("ALTER DATABASE %s ALLOW_CONNECTIONS true".formatted(target.name()));
    }
    browser.awaitText("+2", "Version 1");
  }

  @Test
  void runsChartsAndActivityOutlastARestart() throws IOException {
    createTables("orders");
    mirror("orders");
    visit("orders");
    source.execute("UPDATE orders SET note = 'new'");
    browser.awaitText(By.className("tail"), "~2");
    pipeline.await("both charts", () -> browser.count("figure.chart") == 2);
    String since = browser.texts(".axis small").get(0);
    console.close();
    source.execute("INSERT INTO orders SELECT generate_series(3, 9)");
    pipeline.awaitMirrored("orders");

    console = browser.openConsole(cluster.client(), folder);
    visit("orders");
    browser.awaitText(By.className("tail"), "~2");
    browser.awaitText(By.tagName("table"), "while the console could not watch\n+7");
    browser.awaitText(By.tagName("table"), "~2");
    assertThat(browser.texts(".axis small").get(0)).isEqualTo(since);
    browser.shoot("restarted");
  }

  @Test
  void searchPutsNamesFirstAndOutlastsBack() throws IOException {
    createTables("accounts", "orders", "zoo_log");
    mirror("accounts", "orders", "zoo_log");
    browser.fill("search", "log");
    assertThat(browser.texts("tbody a")).containsExactly("public.zoo_log");
    browser.shoot("search");
    browser.click("public.zoo_log");
    browser.awaitText("Live activity");
    browser.script("history.back()");
    browser.awaitText("Show 2 more");
    assertThat(browser.element("[name=search]").getDomProperty("value")).isEqualTo("log");

    browser.click("Show 2 more, by their state, strategy or databases");
    browser.awaitText("public.orders");
    assertThat(browser.texts("tbody a"))
        .containsExactly("public.zoo_log", "public.accounts", "public.orders");
  }

  @Test
  void aRedrawSwallowsNoSelectionAndNoClick() {
    createTables("accounts", "orders");
    mirror("accounts", "orders");
    browser.script("getSelection().selectAllChildren(document.querySelector('tbody a'))");
    source.execute("INSERT INTO accounts SELECT generate_series(3, 9)");
    browser.awaitText("+7");
    assertThat(browser.script("return String(getSelection())")).isEqualTo("public.accounts");

    browser.mouse().clickAndHold(browser.element("tbody a")).perform();
    // Trouble moves the other row to where the pointer is.
    source.execute("ALTER TABLE orders DROP note", "INSERT INTO orders VALUES (3)");
    pipeline.sinkConnector().awaitHeldTables();
    browser.script("performance.clearResourceTimings()");
    pipeline.await(
        "three more readings",
        () ->
            browser
                .script(
                    "return performance.getEntriesByName(new URL('api/mirrors', location).href).length >= 3")
                .equals(true));
    browser.mouse().release().perform();
    browser.awaitText(By.tagName("h1"), "public.accounts");
  }

  @Test
  void oldNoticesAndVerificationsDoNotPassForCurrent() throws IOException {
    createTables("orders");
    mirror("orders");
    visit("orders");
    browser.click("Pause");
    browser.click("Resume");
    browser.awaitText("Resumed.");
    awaitState("Current");
    browser.awaitGone("Resumed.");
    browser.click("Verify");
    browser.awaitText(By.cssSelector(".notice.good"), "The mirror equals the source: 2 rows.");
    browser.click("Check drift");
    browser.awaitText("No drift", "At ");

    source.execute("ALTER TABLE orders ADD more int", "INSERT INTO orders VALUES (3)");
    browser.awaitText("This is out of date");
    browser.awaitGone("No drift");
    assertThat(browser.count(".notice.good")).isZero();
    browser.shoot("outdated");
  }

  private void awaitStale() {
    browser.awaitText("The console is not answering.", "This page is stale", "Stale\nWas current");
    assertThat(browser.count(".state.good")).isZero();
  }
}
