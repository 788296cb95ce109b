package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.SinkConnectorType;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.console.ConsoleServer;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The console in a real browser, on a real worker and databases. */
class ConsoleIT {
  private static final String HOSTILE = "<img src=x onerror=alert(1)>";

  @TempDir Path folder;
  @AutoClose private final Pipeline pipeline = new Pipeline();
  @AutoClose private final Browser browser = new Browser();

  private final Database source = pipeline.source();
  private final Database target = pipeline.target();

  @Test
  void mirrorIsMadeWatchedMendedAndDeleted() throws IOException {
    source.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, status text, amount numeric(12,2), note text, updated_at timestamptz)",
        "INSERT INTO orders SELECT n, 'new', n, 'n', now() FROM generate_series(1, 500) n",
        "CREATE TABLE \"%s\" (id int PRIMARY KEY, email text); INSERT INTO \"%1$s\" VALUES (1, 'hush')"
            .formatted(HOSTILE));
    try (ConsoleServer console = open(pipeline.worker().client())) {
      browser.awaitText("No table is mirrored yet.");
      browser.click("Connections");
      browser.register("shop", source);
      browser.register("warehouse", target);
      browser.shoot("connections");

      List<String> previewed = createByKeyboard();
      pipeline.awaitMirrored("orders");
      browser.awaitText("public.orders", "public." + HOSTILE, "+500");
      assertThat(Files.readString(pipeline.worker().log()))
          .contains(
              previewed.stream().map(ddl -> "Running " + ddl.replaceFirst(";$", "\n")).toList());
      assertThat(target.value("SELECT email FROM \"%s\"".formatted(HOSTILE))).hasSize(64);
      assertThat(browser.count("main img")).isZero();

      browser.click("public.orders");
      watchChanges();
      resolveABlock();
      verifyAndResnapshot();

      browser.click("Pause");
      browser.awaitText("also touches public." + HOSTILE);
      browser.click("Cancel");
      delete("orders");
      browser.awaitText("no longer mirrored", "1 table");
      browser.click("public." + HOSTILE);
      browser.awaitText(By.tagName("h1"), HOSTILE);
      delete(HOSTILE);
      browser.awaitText("Removed the slot", "No table is mirrored yet.");
      assertThat(
              source.rows("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
          .isEmpty();

      browser.open(console.url().resolve("/#/team"));
      browser.awaitText("resnapshot\npublic.orders\ndone", "delete\npublic.orders\nfailed");
      browser.shoot("team");
    } finally {
      ConnectCluster cluster = new ConnectCluster(pipeline.worker().client());
      cluster
          .connectors(name -> name.startsWith(pipeline.prefix()))
          .forEach(left -> cluster.client().delete(left.name()));
    }
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"ICEBERG", "FILES"})
  void lakesMirrorIsListedShownAndActedOn(SinkConnectorType type, @TempDir Path lake)
      throws IOException {
    source.execute("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1), (2)");
    Connector sink = pipeline.sinkConnector();
    target.connectionConfig().keySet().forEach(sink::unset);
    sink.set("connector.class", type.className());
    if (type == SinkConnectorType.ICEBERG) {
      sink.set("iceberg.catalog.warehouse", lake.toString());
    } else {
      sink.set("target.url", "file://" + lake);
    }
    pipeline.start();
    try (ConsoleServer console = open(pipeline.worker().client())) {
      browser.awaitText("public.orders", "The console has no connection to", lake.toString());
      browser.click("Add it");
      browser.awaitText("Add a lake");
      browser.fill("name", "pond");
      browser.click("Test");
      browser.awaitText("It can read");
      browser.shoot("lake-form");
      browser.click("Save");
      browser.awaitText(By.tagName("table"), "pond");
      browser.open(console.url().resolve("/#/connections"));
      browser.awaitText("Add a source or destination");
      browser.register("shop", source);
      browser.shoot("lake-connections");

      browser.click("Tables");
      browser.awaitText("Current", "pond");
      browser.click("public.orders");
      browser.click("Verify");
      browser.awaitText("2 rows");
      browser.click("Check drift");
      browser.awaitText("No drift");
      browser.shoot("lake-mirror");
      browser.click("Pause");
      browser.awaitText("Paused");
      browser.click("Resume");
      browser.awaitText("Current");
    }
  }

  @Test
  @Tag("long")
  void pagesSayWhatIsDownAndKeepWorking() throws IOException {
    source.execute("CREATE TABLE by_json (id int PRIMARY KEY)");
    pipeline.start().awaitMirrored("by_json");
    try (Relay relay = new Relay(pipeline.worker().url());
        ConsoleServer console = open(new ConnectClient(relay.url(), Optional.empty()))) {
      browser.awaitText("public.by_json", "The console has no connection to");
      browser.click("Add it");
      browser.fill("name", "warehouse");
      browser.fill("password", target.login().password());
      browser.click("Save");
      browser.awaitText("Saved.");
      browser.click("Tables");
      browser.awaitText("Current");

      source.execute("ALTER DATABASE %s ALLOW_CONNECTIONS false".formatted(target.name()));
      browser.awaitText("warehouse: Cannot read the target", "public.by_json");
      browser.click("New mirror");
      browser.awaitText("Which tables?");
      browser.tabTo("source");
      browser.press("w");
      browser.awaitText("The tables cannot be listed");
      browser.fill("table", "public.typed" + Keys.ENTER + Keys.ENTER);
      browser.awaitText("Cannot use the database");
      source.execute("ALTER DATABASE %s ALLOW_CONNECTIONS true".formatted(target.name()));

      browser.open(console.url().resolve("/#/"));
      relay.close();
      browser.awaitText("Cannot reach Connect", "it shows what was last seen.");
      browser.click("public.by_json");
      browser.awaitText("Cannot reach Connect", "Live activity");
      browser.click("Pause");
      pipeline.await(
          "the refusal",
          () -> browser.count("[role=alert]") >= 2 && !browser.text().contains("Working"));
    }
    pipeline.await(
        "the thread of the open tail to end",
        () ->
            Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getClassName().startsWith("io.javalin.")));
  }

  @Tag("long")
  @Test
  void sourceThatHasLostItsLogIsSnapshottedWhole() throws IOException {
    source.execute(
        "CREATE TABLE one (id int PRIMARY KEY)", "CREATE TABLE two (id int PRIMARY KEY)");
    pipeline.sourceConnector().expectHeldTables();
    pipeline.start().awaitMirrored("one", "two");
    pipeline.await("an offset", () -> !pipeline.sourceConnector().offsets().isEmpty());
    pipeline.sourceConnector().stop();
    source.execute(
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()",
        "INSERT INTO two VALUES (1)");
    pipeline.sourceConnector().resume();
    try (ConsoleServer unused = open(pipeline.worker().client())) {
      browser.awaitText("2 in trouble");
      browser.click("public.one");
      browser.awaitText("e-snapshot every table of this source");
      assertThat(browser.text()).doesNotContain("snapshot.version");
      browser.click("Re-snapshot");
      browser.awaitText("every one of its tables");
      browser.fill("typed", "one" + Keys.ENTER);
      pipeline.awaitMirrored("two");
    }
  }

  private ConsoleServer open(ConnectClient connect) {
    return browser.openConsole(connect, folder);
  }

  /** Returns the DDL that the last step shows. */
  private List<String> createByKeyboard() throws IOException {
    browser.click("Tables");
    browser.click("New mirror");
    browser.awaitText("Which tables?");
    browser.tabTo("source");
    browser.press("shop");
    browser.awaitText("public.orders");
    for (String table : List.of(HOSTILE, "orders")) {
      browser.tabTo("public." + table);
      browser.press(Keys.SPACE);
    }
    browser.tabTo("name");
    browser.press(pipeline.prefix());
    next("wizard-1", "Where do they go?");
    browser.tabTo("destination");
    browser.press("warehouse", Keys.TAB);
    next("wizard-2", "It needs a cursor column");
    assertThat(browser.count("[value=INCREMENTAL]:disabled, [value=CHANGE_CAPTURE]:checked"))
        .isEqualTo(2);
    browser.tabTo("strategy");
    next("wizard-3", "How often");
    browser.tabTo("batchRows");
    next("wizard-4", "CREATE TABLE");
    browser.tabTo("Mask a column");
    browser.press(Keys.ENTER, "email");
    browser.tabTo("maskSecret");
    browser.press("a secret that is long");
    browser.tabTo("Create mirror");
    browser.awaitText("character varying(64)");
    List<String> ddl = List.of(browser.texts(".ddl").get(0).split("\\s*-- .*\n", -1)).subList(1, 3);
    assertThat(ddl).allMatch(statement -> statement.startsWith("CREATE TABLE"));
    next("wizard-5", "Created.");
    return ddl;
  }

  private void next(String page, String following) throws IOException {
    browser.shoot(page);
    browser.press(Keys.ENTER);
    browser.awaitText(following);
  }

  private void watchChanges() {
    browser.awaitText(By.className("facts"), "+500");
    browser.script("window.notReloaded = true");
    source.execute(
        "INSERT INTO orders VALUES (501); UPDATE orders SET status = 'paid' WHERE id <= 30; DELETE FROM orders WHERE id IN (31, 32)");
    browser.awaitText(By.className("tail"), "~30");
    browser.awaitText(By.className("facts"), "+501\n~30\n−2");
    assertThat(browser.script("return window.notReloaded")).isEqualTo(true);
  }

  private void resolveABlock() throws IOException {
    // The wizard chooses evolve, which follows a dropped column but not a change of kind.
    source.execute("ALTER TABLE orders ALTER amount TYPE text");
    browser.click("Check drift");
    browser.awaitText("column amount is numeric(12,2), and must hold text");
    source.execute("UPDATE orders SET status = 'sent' WHERE id = 1");
    browser.awaitText(By.className("route"), "Blocked");
    browser.awaitText("The table is held.");
    pipeline.await("Connect to show it", this::showsHeldTables);
    browser.shoot("blocked");
    String sql = browser.texts(".bad pre").get(0);
    browser.click("Tables");
    browser.awaitText(By.cssSelector("tbody tr"), "public.orders");
    browser.awaitText("1 in trouble");
    browser.shoot("list");
    browser.click("public.orders");
    target.execute(sql);
    pipeline.awaitMirrored("orders");
    browser.awaitText("Version 2");
    pipeline.await("the console to clear Connect's status", () -> !showsHeldTables());
  }

  private boolean showsHeldTables() {
    return pipeline
        .worker()
        .client()
        .status(pipeline.prefix() + "_log-sink")
        .orElseThrow()
        .showsHeldTables();
  }

  private void verifyAndResnapshot() throws IOException {
    target.execute("DELETE FROM orders WHERE id = 7");
    browser.click("Re-snapshot");
    browser.fill("typed", "public.orders");
    browser.shoot("dialog");
    browser.click("Re-snapshot");
    browser.awaitText("Asked for a snapshot.");
    pipeline.awaitMirrored("orders");
    browser.click("Verify");
    browser.awaitText("The mirror equals the source: 499 rows.");
    browser.shoot("detail");
  }

  private void delete(String table) {
    browser.click("Delete");
    browser.fill("typed", "another" + Keys.ENTER);
    browser.awaitText("Type the table's name, ");
    browser.fill("typed", table + Keys.ENTER);
  }
}
