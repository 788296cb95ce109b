package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A mirror that exists is changed in its form. */
@Tag("long")
class ConsoleSettingsIT extends ConsoleCase {
  @Test
  void masksAreAddedAndRemovedAndOtherTablesKeepTheirs() throws IOException {
    createTables("orders", "users");
    source.execute("ALTER TABLE users ADD email text DEFAULT 'ada@example.com'");
    pipeline
        .sourceConnector()
        .set("transforms", "hide")
        .set("transforms.hide.type", "io.rowtide.smt.Mask")
        .set("transforms.hide.rules", "users.email:null")
        .set("transforms.hide.secret", "a secret that is long");
    pipeline.start();
    openConsole();
    awaitCurrent(2);
    openSettings("orders");
    browser.click("Mask a column");
    browser.fill("column", "note");
    browser.pick("mask", "null");
    browser.click("Save");
    browser.awaitText("public.users", "in the clear");
    assertThat(browser.text()).doesNotContain("columns.keep", "tables.exclude", "a secret that");
    browser.shoot("settings-refused");
    browser.fill("keptColumns", "note");
    confirm("Save");
    pipeline.awaitAsserted(
        () -> assertThat(target.column("SELECT note FROM orders")).containsOnlyNulls());
    assertThat(target.column("SELECT note FROM users")).containsOnly("one", "two");

    openSettings("orders");
    browser.click("Remove");
    confirm("Save");
    pipeline.awaitMirrored("orders");
    assertThat(deployed(pipeline.sourceConnector().name()).get("transforms.hide.rules"))
        .isEqualTo("users.email:null");

    openSettings("orders");
    browser.click("Mask a column");
    browser.fill("column", "note");
    browser.pick("tables", "*");
    browser.fill("keptColumns", "");
    confirm("Save");
    pipeline.awaitAsserted(
        () ->
            assertThat(target.column("SELECT note FROM users"))
                .allMatch(note -> note.length() == 64));
  }

  @Test
  void theScheduleAndTheDriftPolicyAreChangedForOneTable() throws IOException {
    createTables("orders", "users");
    pipeline
        .sourceConnector()
        .set("connector.class", "io.rowtide.source.QuerySourceConnector")
        .unset("heartbeat.interval.ms")
        .set("mode", "compare")
        .set("poll.interval.ms", 500);
    mirror("orders", "users");
    openSettings("orders");
    browser.pick("driftPolicy", "evolve");
    browser.pick("schedule", "cron");
    browser.fill("cron", "every night");
    browser.click("Save");
    browser.awaitText("“Schedule” of public.orders is not valid");
    assertThat(deployed(pipeline.sinkConnector().name()).settings()).doesNotContainValue("evolve");
    browser.fill("cron", "30 2 * * *");
    browser.shoot("settings");
    confirm("Save");
    browser.awaitText("30 2 * * * (UTC)");

    source.execute(
        "ALTER TABLE orders DROP note",
        "INSERT INTO orders VALUES (3)",
        "INSERT INTO users VALUES (3)");
    pipeline.awaitMirrored("users");
    browser.click("Sync now");
    pipeline.awaitAsserted(() -> assertThat(target.rows("SELECT note FROM orders")).hasSize(3));
  }

  @Test
  void anotherWriteModeFillsANewTableAndKeepsTheOld() {
    createTables("orders", "kept");
    mirror("orders", "kept");
    openSettings("orders");
    browser.pick("writeMode", "soft_delete");
    browser.fill("mirrorName", "{table}");
    browser.click("Save");
    browser.awaitText("keeps its write mode");
    browser.fill("mirrorName", "orders_with_deleted");
    confirm("Save");
    browser.awaitText("as public.orders_with_deleted");
    awaitState("Current");
    source.execute("DELETE FROM orders WHERE id = 1");

    pipeline.awaitAsserted(
        () ->
            assertThat(target.column("SELECT _op FROM orders_with_deleted ORDER BY id"))
                .hasSize(2)
                .startsWith("D"));
    assertThat(target.rows("SELECT 1 FROM orders")).hasSize(2);
    delete("orders");
    browser.awaitText("1 table");
    assertThat(browser.text()).doesNotContain("still reads");
  }

  private void openSettings(String table) {
    visit(table);
    browser.click("Settings");
    browser.element("dialog");
  }
}
