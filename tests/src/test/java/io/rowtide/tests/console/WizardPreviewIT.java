package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** What the wizard shows before it creates anything: its refusals, the DDL, and a DBA's script. */
@Tag("long")
class WizardPreviewIT extends WizardCase {
  private static final String OBJECTS =
      """
      SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace::regnamespace::text !~ '^(pg_|information)'
      UNION SELECT tgname FROM pg_trigger WHERE NOT tgisinternal
      UNION SELECT pubname FROM pg_publication
      UNION SELECT slot_name FROM pg_replication_slots WHERE database = current_database()""";

  @Test
  void aTableWithNoKeyIsRefusedUnderSoftDelete() throws IOException {
    source.execute("CREATE TABLE visits (page text NOT NULL); INSERT INTO visits VALUES ('home')");
    openConsole();
    begin("shop");
    pick("public.visits");
    browser.awaitText("Key columns of public.visits");
    look("wizard-keyless");
    toLastStep("warehouse");
    browser.awaitText("when it is next read whole");
    choose("writeMode", "Soft delete");
    browser.awaitText(
        "have no key, which the write mode “Soft delete” needs", "choose the write mode “Mirror”");
    look("wizard-keyless-refused");
    requireRefusal();

    choose("writeMode", "Mirror");
    browser.awaitText("CREATE TABLE");
    create();
    pipeline.awaitMirrored("visits");
  }

  @Test
  void aKeyCanBeNamedForATableUnderAWildcard() {
    source.execute("CREATE TABLE visits (page text NOT NULL); INSERT INTO visits VALUES ('home')");
    openConsole();
    begin("shop");
    pick("public.*");
    next(DESTINATION);
    browser.click("Back");
    browser.fill("public.visits", "page");
    toStrategies("warehouse");
    tick("Compare");
    next(SYNC);
    next(MIRROR);
    choose("writeMode", "Soft delete");
    browser.awaitText("PRIMARY KEY (\"page\")", "_deleted");
  }

  @Test
  void aMirrorThatWasWrittenInAnotherModeIsRefused() throws IOException {
    source.execute("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");
    openConsole();
    previewOrders();
    create();
    pipeline.awaitMirrored("orders");
    cluster
        .connectors(name -> name.startsWith(pipeline.prefix()))
        .forEach(connector -> cluster.remove(connector.config(), console.connections()));

    previewOrders();
    browser.awaitText("which fits as it is");
    choose("writeMode", "History");
    browser.awaitText("was written in the write mode “Mirror”, not “History”");
    look("wizard-mode-refused");
    requireRefusal();
  }

  @Test
  void everyObjectThatLogCaptureMakesIsInThePreview() throws IOException {
    requireAllDdlShown("Log capture", "CREATE PUBLICATION");
  }

  @Test
  void everyObjectThatTriggersMakeIsInThePreview() throws IOException {
    requireAllDdlShown("Triggers", "CREATE OR REPLACE TRIGGER");
  }

  @Test
  void aDbaRunsOneScriptForAllTables() throws IOException {
    String user = pipeline.prefix() + "_reader";
    source.execute("CREATE USER %s PASSWORD 'reader-secret'".formatted(user));
    for (int i = 1; i <= 5; i++) {
      source.execute("CREATE TABLE t%s (id int PRIMARY KEY)".formatted(i));
    }
    openConsole();
    console.addConnection("reader", source.login().url(), user, "reader-secret");
    begin("reader");
    pick("public.t1", "public.t2", "public.t3", "public.t4", "public.t5");
    nextIsRefused("Run the script below", "And 2 more problems");
    look("wizard-grants");
    source.execute(copy(".outcome"));

    toStrategies("warehouse");
    assertThat(browser.count("[value=CHANGE_CAPTURE]:disabled, [value=TRIGGER]:disabled"))
        .isEqualTo(2);
    look("wizard-dba");
    source.execute(copy("[data-strategy=CHANGE_CAPTURE]"), copy("[data-strategy=TRIGGER]"));
    browser.click("Check again");
    awaitAnswer();
    assertThat(browser.count("[value=CHANGE_CAPTURE]:enabled, [value=TRIGGER]:enabled"))
        .as(browser.text())
        .isEqualTo(2);
  }

  @Test
  void shardsWithDifferentKeysAreRefused() {
    source.execute(
        "CREATE SCHEMA a; CREATE TABLE a.stock (id int PRIMARY KEY, sku int)",
        "CREATE SCHEMA b; CREATE TABLE b.stock (id int, sku int PRIMARY KEY)");
    openConsole();
    begin("shop");
    pick("*.stock");
    next(DESTINATION);
    choose("destination", "warehouse");
    nextIsRefused("would both be mirrored into public.stock", "share it as shards");
    tick("Merge several tables");
    browser.fill("shardColumn", "tenant");
    next(STRATEGY);
    next(SYNC);
    next(MIRROR);
    browser.awaitText("need one key, but a has (id) and b has (sku)");
  }

  @Test
  void mySqlTriggersAreShownAsItsClientTakesThem() {
    try (Database mysql = new Database(Servers.mysql(), pipeline.prefix() + "_mysql")) {
      mysql.execute("CREATE TABLE orders (id int PRIMARY KEY)");
      openConsole();
      register("mysql", mysql);
      begin("mysql");
      pick(mysql.name() + ".orders");
      toStrategies("warehouse");
      tick("Triggers");
      next(SYNC);
      next(MIRROR);
      assertThat(browser.texts(".source-ddl").get(0))
          .startsWith("DELIMITER //")
          .contains("CREATE TABLE", "AFTER INSERT", "AFTER UPDATE", "AFTER DELETE");
      assertThat(mysql.rows("SHOW TRIGGERS")).isEmpty();
    }
  }

  private void requireAllDdlShown(String strategy, String statement) throws IOException {
    source.execute("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");
    openConsole();
    begin("shop");
    pick("public.orders");
    next(DESTINATION);
    choose("destination", "warehouse");
    browser.fill("mirrorName", "copies.{table}");
    next(STRATEGY);
    tick(strategy);
    next(SYNC);
    next(MIRROR);
    browser.script("document.querySelector('.preview summary').click()");
    look("wizard-ddl-" + strategy.charAt(0));
    String inSource = browser.texts(".source-ddl").get(0);
    String inTarget = String.join("\n", browser.texts(".ledger-ddl, .ddl"));
    assertThat(source.column(OBJECTS)).containsExactly("orders");
    assertThat(target.column(OBJECTS)).isEmpty();

    create();
    pipeline.awaitAsserted(
        () -> assertThat(target.column("SELECT id FROM copies.orders")).containsExactly("1"));
    assertThat(source.column(OBJECTS)).hasSizeGreaterThan(1);
    assertThat(inSource).contains(statement).contains(source.column(OBJECTS));
    assertThat(inTarget).contains("CREATE SCHEMA \"copies\"").contains(target.column(OBJECTS));
  }

  private void previewOrders() {
    begin("shop");
    pick("public.orders");
    toLastStep("warehouse");
  }

  private void requireRefusal() {
    browser.click("Create mirror");
    browser.awaitText("Nothing was created.");
    assertThat(cluster.connectors(name -> name.startsWith(pipeline.prefix()))).isEmpty();
  }

  /** Presses Copy beside the one script of a part of the page, and pastes it. */
  private String copy(String part) {
    List<String> shown = browser.texts(part + " .dba");
    assertThat(shown).as(browser.text()).hasSize(1);
    browser.script("document.querySelector('%s .script button').focus()".formatted(part));
    browser.press(Keys.ENTER);
    browser.awaitText(By.cssSelector(part), "Copied.");
    browser.script("document.body.appendChild(document.createElement('textarea')).name = 'paste'");
    browser.fill("paste", Keys.chord(Keys.CONTROL, "v"));
    String pasted =
        (String)
            browser.script("const box = document.body.lastChild; box.remove(); return box.value");
    assertThat(pasted).isEqualToIgnoringWhitespace(shown.get(0));
    return pasted;
  }
}
