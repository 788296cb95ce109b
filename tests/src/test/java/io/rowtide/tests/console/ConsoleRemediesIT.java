package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Each remedy that a mirror's page shows is carried out on that page. */
@Tag("long")
class ConsoleRemediesIT extends ConsoleCase {
  @Test
  void sqlIsShownAndRunAndAnOutdatedOfferIsRefused() throws IOException {
    createTables("orders");
    mirror("orders");
    visit("orders");
    source.execute("ALTER TABLE orders DROP note", "INSERT INTO orders VALUES (3)");
    awaitState("Blocked");
    assertThat(browser.text()).doesNotContain("drift.policy");
    browser.shoot("remedies");
    browser.click("Run the SQL");
    browser.awaitText(By.cssSelector("dialog pre"), "DROP COLUMN \"note\"");
    browser.shoot("remedy-sql");
    confirm("Run the SQL");
    pipeline.awaitMirrored("orders");
    awaitState("Current");

    source.execute("ALTER TABLE orders ALTER id TYPE bigint", "INSERT INTO orders VALUES (4)");
    browser.click("Run the SQL");
    target.execute(browser.element("dialog pre").getText());
    awaitState("Current");
    browser.click("Run the SQL");
    browser.awaitText("no longer the one that was shown");
    browser.click("Cancel");
    browser.click("Team");
    browser.awaitText("remedy: target sql\npublic.orders\ndone");
  }

  @Test
  void aSettingIsChangedForThatTableAlone() {
    createTables("orders");
    mirror("orders");
    visit("orders");
    source.execute("ALTER TABLE orders DROP note", "INSERT INTO orders VALUES (3)");
    browser.awaitText("set “When the source's columns change” to Follow");
    browser.click("Change the setting");
    confirm("Change the setting");

    awaitState("Current");
    assertThat(target.column("SELECT note FROM orders ORDER BY id"))
        .containsExactly("one", "two", null);
    assertThat(deployed(pipeline.sinkConnector().name()).settings())
        .containsEntry("table.public.orders.drift.policy", "evolve")
        .doesNotContainKey("drift.policy");
  }

  @Test
  void aSettingThatTakesAValueAsksForItAndATableCanBeExcluded() throws IOException {
    createTables("orders");
    target.execute("CREATE VIEW taken AS SELECT 1 AS other");
    mirror("orders");
    createTables("taken");
    browser.awaitText("Blocked");
    visit("taken");
    browser.click("Change the setting");
    browser.fill("value0", "another");
    browser.shoot("remedy-setting");
    confirm("Change the setting");
    pipeline.awaitAsserted(() -> assertThat(target.rows("SELECT 1 FROM another")).hasSize(2));

    source.execute("CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY)");
    browser.click("Tables");
    browser.awaitText("public.scratch");
    visit("scratch");
    browser.awaitText("exclude the table");
    assertThat(browser.text()).doesNotContain("tables.exclude");
    browser.shoot("remedy-exclude");
    browser.click("Exclude the table");
    browser.fill("typed", "scratch" + Keys.ENTER);
    browser.awaitText("public.scratch is no longer mirrored", "2 tables");
    awaitCurrent(2);
  }

  @Test
  void aGapHasTheButtonThatMendsIt() throws IOException {
    createTables("orders");
    pipeline.sinkConnector().set("gap.wait.ms", 500);
    mirror("orders");
    visit("orders");
    target.execute("DROP TABLE orders");
    source.execute("INSERT INTO orders VALUES (3, 'three')");
    awaitState("Gap");
    assertThat(browser.text()).doesNotContain("Resume", "snapshot.version");
    browser.shoot("gap");
    browser.element(".remedy button").click();
    browser.fill("typed", "orders");
    confirm("Re-snapshot");

    pipeline.awaitMirrored("orders");
    awaitState("Current");
  }

  @Test
  void oldRowsAreRewrittenAfterANewMask() throws IOException {
    createTables("users");
    pipeline.sinkConnector().set("write.mode", "history");
    pipeline.sourceConnector().expectHeldTables();
    pipeline.sinkConnector().expectHeldTables();
    pipeline.start();
    openConsole();
    awaitCurrent(1);
    source.execute("UPDATE users SET note = 'newer'");
    pipeline.awaitAsserted(() -> assertThat(target.rows("SELECT 1 FROM users")).hasSize(4));
    visit("users");
    browser.click("Settings");
    browser.element("dialog");
    browser.click("Mask a column");
    browser.fill("column", "note");
    browser.fill("maskSecret", "a secret that is long");
    confirm("Save");
    browser.click("Rewrite");
    browser.shoot("remedy-rewrite");
    confirm("Rewrite");

    browser.awaitText("Every live row has now been through");
    browser.shoot("rewritten");
    assertThat(target.column("SELECT note FROM users"))
        .isNotEmpty()
        .allMatch(note -> note.length() == 64);
    awaitState("Current");
  }
}
