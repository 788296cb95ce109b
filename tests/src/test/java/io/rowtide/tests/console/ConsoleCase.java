package io.rowtide.tests.console;

import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.console.ConsoleServer;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A pipeline on the shared servers, and a console for it. A class's tests share one browser. */
abstract class ConsoleCase {
  static Browser browser;

  @RegisterExtension
  static final AfterTestExecutionCallback SHOW_THE_PAGE =
      test -> test.getExecutionException().ifPresent(unused -> System.err.println(browser.text()));

  @TempDir Path folder;

  final Pipeline pipeline = new Pipeline();
  final Database source = pipeline.source();
  final Database target = pipeline.target();
  final ConnectCluster cluster = new ConnectCluster(pipeline.worker().client());
  ConsoleServer console;

  @BeforeAll
  static void openBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void closeConsoleAndPipeline() {
    try (pipeline) {
      if (console != null) {
        console.close();
      }
      List<String> fixtures =
          List.of(pipeline.sourceConnector().name(), pipeline.sinkConnector().name());
      cluster
          .connectors(name -> name.startsWith(pipeline.prefix()) && !fixtures.contains(name))
          .forEach(left -> cluster.client().delete(left.name()));
    }
  }

  /** Each has the columns id and note, and two rows. */
  void createTables(String... tables) {
    for (String table : tables) {
      source.execute(
          "CREATE TABLE %s (id int PRIMARY KEY, note text)".formatted(table),
          "INSERT INTO %s VALUES (1, 'one'), (2, 'two')".formatted(table));
    }
  }

  /** Starts the pipeline and the console, and waits until the list has these tables as current. */
  void mirror(String... tables) {
    pipeline.sourceConnector().expectHeldTables();
    pipeline.sinkConnector().expectHeldTables();
    pipeline.start().awaitMirrored(tables);
    openConsole();
    awaitCurrent(tables.length);
  }

  /** With the connections shop and warehouse. */
  void openConsole() {
    console = browser.openConsole(cluster.client(), folder);
    connect("shop", source);
    connect("warehouse", target);
    browser.awaitText("New mirror");
  }

  void connect(String name, Database database) {
    console.addConnection(
        name, database.login().url(), database.login().user(), database.login().password());
  }

  void awaitCurrent(int tables) {
    pipeline.await(tables + " current tables", () -> browser.count("tbody .state.good") == tables);
  }

  void visit(String table) {
    browser.click("Tables");
    browser.click("public." + table);
    browser.awaitText(By.tagName("h1"), "public." + table);
  }

  void awaitState(String state) {
    browser.awaitText(By.cssSelector(".route .state"), state);
  }

  /** Presses a button of the open dialog, and waits until that has closed. */
  void confirm(String button) {
    browser.element("dialog");
    browser.click(button);
    pipeline.await("the dialog to close", () -> browser.count("dialog") == 0);
  }

  void delete(String table) {
    visit(table);
    browser.click("Delete");
    browser.fill("typed", table + Keys.ENTER);
    browser.awaitText(By.tagName("h1"), "Tables");
  }

  ConnectorConfig deployed(String connector) {
    return DeployedConnector.configOf(connector, cluster.connectors()).orElseThrow();
  }
}
