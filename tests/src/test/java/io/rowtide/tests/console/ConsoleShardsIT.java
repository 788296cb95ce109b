package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.console.ConsoleServer;
import io.rowtide.tests.fixture.Connector;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A shared mirror in the console: two stores with a table of one name, and one sink. */
class ConsoleShardsIT {
  @TempDir Path folder;
  @AutoClose private final Pipeline pipeline = new Pipeline();
  @AutoClose private final Browser browser = new Browser();

  private final Database north = pipeline.source();
  private final Database target = pipeline.target();
  private final Database south = new Database(Servers.postgres(), pipeline.prefix() + "_south");

  private final Connector southSource =
      new Connector(pipeline.worker().client(), pipeline.prefix() + "-south");

  @AfterEach
  void deleteWhatTheConsoleHasNot() {
    southSource.status().ifPresent(unused -> southSource.delete());
  }

  @Test
  @Tag("long")
  void sharedMirrorIsOneRowAndActionsReachTheChosenShard() throws IOException {
    startStores();
    try (ConsoleServer console = browser.openConsole(pipeline.worker().client(), folder)) {
      // With no connection, the sink's config alone shows what is shared.
      browser.awaitText("1 table", "0 of 2 shards current");
      browser.click("Connections");
      browser.register("south", south);
      browser.register("warehouse", target);
      browser.click("Tables");
      browser.awaitText("1 table", "2 of 2 shards current", "2 sources", "+4");

      south.execute("ALTER TABLE stock ALTER n TYPE text", "UPDATE stock SET n = 'many'");
      browser.awaitText("1 of 2 shards current", "south: blocked", "1 in trouble");
      assertThat(browser.count("tbody tr")).isOne();
      browser.shoot("shared-list");
      browser.click("public.stock");
      browser.awaitText("Shards of public.stock");
      assertThat(browser.texts("tbody .name")).containsExactly("south", "north");
      browser.shoot("shards");

      resnapshotNorth();
      browser.click("public.stock");
      browser.click("south");
      browser.awaitText(By.tagName("h1"), "(shard south)");
      browser.shoot("shard");
      browser.click("Delete");
      browser.fill("typed", "south" + Keys.ENTER);
      browser.awaitText("Removed the slot", "1 table", "1 of 1 shard current");

      assertThat(target.rows("SELECT stream FROM _rowtide_ledger WHERE state = 'released'"))
          .containsExactly(List.of("south"));
      north.execute("INSERT INTO stock VALUES (3, 30)");
      awaitRows(5);
      browser.open(console.url().resolve("/#/team"));
      browser.awaitText("delete\npublic.stock (shard south)\ndone");
    }
  }

  private void startStores() {
    for (Database store : List.of(north, south)) {
      store.execute(
          "CREATE TABLE stock (id int PRIMARY KEY, n int)",
          "INSERT INTO stock VALUES (1, 10), (2, 20)");
    }
    pipeline.sourceConnector().set("topic.prefix", pipeline.prefix() + ".north");
    pipeline.sinkConnector().set("shard.column", "store").set("shard.value", "{source}");
    pipeline.sinkConnector().expectHeldTables();
    southSource
        .set(pipeline.sourceConnector().config())
        .set("name", southSource.name())
        .set(south.connectionConfig())
        .set("topic.prefix", pipeline.prefix() + ".south")
        .start();
    pipeline.start();
    awaitRows(4);
  }

  private void resnapshotNorth() {
    target.execute("DELETE FROM stock WHERE store = 'north' AND id = 1");
    browser.click("north");
    browser.awaitText(By.tagName("h1"), "public.stock (shard north)");
    browser.click("Pause");
    browser.awaitText("also touches public.stock (shard south).");
    browser.click("Cancel");
    browser.click("Re-snapshot");
    browser.fill("typed", "stock" + Keys.ENTER);
    browser.awaitText("Type the shard's name, north,");
    browser.fill("typed", "north" + Keys.ENTER);
    awaitRows(4);
  }

  private void awaitRows(int count) {
    pipeline.awaitAsserted(() -> assertThat(target.rows("SELECT 1 FROM stock")).hasSize(count));
  }
}
