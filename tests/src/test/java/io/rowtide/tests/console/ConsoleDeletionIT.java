package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.rest.ConnectorStatus;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Session;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Whatever a deleted table was doing, the others go on, and it does not come back. */
@Tag("long")
class ConsoleDeletionIT extends ConsoleCase {
  @ParameterizedTest
  @ValueSource(strings = {"pause", "fail"})
  void othersGoOnOnceTwoHeldTablesAreDeleted(String blockAction) {
    createTables("one", "two", "kept");
    pipeline.sinkConnector().set("block.action", blockAction);
    mirror("one", "two", "kept");
    source.execute(
        "ALTER TABLE one DROP note; ALTER TABLE two DROP note; INSERT INTO one VALUES (3); INSERT INTO two VALUES (3)");
    browser.awaitText("Blocked");
    delete("one");
    delete("two");

    awaitKeptGoesOn();
  }

  @Test
  void othersGoOnIfTheFaultComesOnlyAfterTheDeletion() {
    createTables("one", "kept");
    mirror("one", "kept");
    visit("one");
    browser.click("Pause");
    confirm("Pause");
    awaitState("Paused");
    long before = pipeline.topics().size(pipeline.topic("one"));
    source.execute("ALTER TABLE one DROP note", "INSERT INTO one VALUES (3)");
    pipeline.await("the event", () -> pipeline.topics().size(pipeline.topic("one")) > before);
    delete("one");
    visit("kept");
    browser.click("Resume");
    browser.click("Tables");

    awaitKeptGoesOn();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theListIsEmptyOnceTheLastTableOfASinkMadeByJsonIsDeleted(boolean hasConnection) {
    createTables("one", "two");
    startOwn("-json", pipeline.sourceConnector());
    startOwn("-by-hand", pipeline.sinkConnector());
    pipeline.awaitMirrored("one", "two");
    openConsole();
    awaitCurrent(2);
    if (!hasConnection) {
      console.connections().remove("warehouse");
    }
    delete("one");
    delete("two");

    browser.awaitText("Removed the slot", "No table is mirrored yet.");
    browser.open(console.url().resolve("/"));
    browser.awaitText("No table is mirrored yet.");
    assertThat(target.rows("SELECT 1 FROM one")).hasSize(2);
  }

  @Test
  void aMirrorWhoseSourceIsGoneCanBeDeleted() {
    createTables("one");
    Connector own = startOwn("-json", pipeline.sourceConnector());
    pipeline.sinkConnector().start();
    pipeline.awaitMirrored("one");
    own.delete();
    openConsole();
    browser.awaitText("Running");
    delete("one");

    browser.awaitText("No table is mirrored yet.");
  }

  @Test
  void tablesThatAreDeletedAtOnceAllGo() {
    createTables("one", "two", "three", "kept");
    mirror("one", "two", "three", "kept");
    browser.script(
        """
        const { post } = await import("./api.js");
        const rows = [...document.querySelectorAll("tbody a")].filter((link) => link.text !== "public.kept");
        await Promise.all(rows.map((link) => post(`mirrors/${link.hash.split("/")[2]}/delete`, { typed: link.text, isLast: false })));
        """);

    browser.awaitText("1 table");
    assertThat(deployed(pipeline.sourceConnector().name()).get("tables.exclude"))
        .contains("public.one", "public.two", "public.three");
    awaitKeptGoesOn();
  }

  @Test
  void aDialogAtWorkCannotBeCancelled() throws IOException {
    createTables("one", "kept");
    mirror("one", "kept");
    visit("one");
    browser.click("Delete");
    try (Session holder = target.open()) {
      // The deletion ends with a write to the ledger.
      holder.execute("BEGIN", "SELECT * FROM _rowtide_ledger WHERE topic LIKE '%one' FOR UPDATE");
      browser.fill("typed", "one" + Keys.ENTER);
      browser.awaitText("Working…");
      browser.press(Keys.ESCAPE, Keys.ESCAPE, Keys.ESCAPE);
      browser.awaitText(By.tagName("dialog"), "Working…");
      assertThat(browser.text()).doesNotContain("Cancel");
      browser.shoot("dialog-working");
      holder.execute("COMMIT");
    }
    browser.awaitText("public.one is no longer mirrored", "1 table");
  }

  @Test
  void aDeletedTableThatIsGivenBackToItsSourceCanBeReadAgain() {
    createTables("one", "kept");
    mirror("one", "kept");
    delete("one");
    source.execute("INSERT INTO one VALUES (3, 'three')");
    pipeline.sourceConnector().patch("tables.exclude", "");
    browser.awaitText("Unread");
    visit("one");
    browser.click("Read it again");
    confirm("Read again");

    pipeline.awaitMirrored("one");
    awaitCurrent(2);
  }

  /** The console removes it, which the pipeline's own would not allow for. */
  private Connector startOwn(String ending, Connector like) {
    Connector own = new Connector(cluster.client(), pipeline.prefix() + ending);
    own.set(like.config()).set("name", own.name()).start();
    return own;
  }

  private void awaitKeptGoesOn() {
    source.execute("INSERT INTO kept VALUES (3, 'three')");
    browser.awaitText(By.tagName("tbody"), "Current");
    pipeline.awaitMirrored("kept");
    pipeline.await("one table", () -> browser.texts("tbody a").equals(List.of("public.kept")));
    pipeline.await(
        "Connect to show no failure",
        () -> pipeline.sinkConnector().status().orElseThrow().is(ConnectorStatus.State.RUNNING));
    browser.awaitGone("in trouble");
  }
}
