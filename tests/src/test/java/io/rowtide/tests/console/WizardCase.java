package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.console.ConsoleServer;
import io.rowtide.console.connection.RegisteredLake;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Wait;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The wizard in a browser, on the shared worker, with the databases shop and warehouse. */
abstract class WizardCase {
  static final String DESTINATION = "Where do they go?";
  static final String STRATEGY = "How are changes found?";
  static final String SYNC = "How often";
  static final String MIRROR = "What does the mirror keep?";

  @TempDir Path folder;
  @AutoClose final Pipeline pipeline = new Pipeline();
  @AutoClose final Browser browser = new Browser();
  @AutoClose ConsoleServer console;

  final Database source = pipeline.source();
  final Database target = pipeline.target();
  final ConnectCluster cluster = new ConnectCluster(pipeline.worker().client());

  @AfterEach
  void deleteWhatWasCreated() {
    cluster
        .connectors(name -> name.startsWith(pipeline.prefix() + "_"))
        .forEach(left -> cluster.client().delete(left.name()));
  }

  void openConsole() {
    console = browser.openConsole(cluster.client(), folder.resolve("console"));
    browser.awaitText("New mirror");
    register("shop", source);
    register("warehouse", target);
  }

  void register(String name, Database database) {
    var login = database.login();
    console.addConnection(
        name,
        login.url(),
        Objects.toString(login.user(), ""),
        Objects.toString(login.password(), ""));
  }

  static RegisteredLake lake(String name, Map<String, String> sink) {
    return new RegisteredLake(
        name,
        sink.entrySet().stream()
            .filter(setting -> LakeConnection.has(setting.getKey()))
            .map(setting -> setting.getKey() + "=" + setting.getValue())
            .collect(Collectors.joining("\n")));
  }

  void begin(String sourceName) {
    begin(console.url(), sourceName);
  }

  void begin(URI address, String sourceName) {
    browser.open(address.resolve("/#/new"));
    browser.awaitText("Which tables?");
    choose("source", sourceName);
    browser.fill("name", pipeline.prefix());
  }

  /** Adds names or wildcards, once the database's tables are listed. */
  void pick(String... tables) {
    awaitAnswer();
    for (String table : tables) {
      browser.fill("table", table + Keys.ENTER);
    }
  }

  /** Takes the option that begins with a text, in the last list of a name. */
  void choose(String list, String text) {
    String script =
        """
        const list = [...document.getElementsByName(%s)].at(-1);
        const option = [...(list?.options ?? [])].find((each) => each.text.startsWith(%s));
        if (!option) return false;
        option.selected = true;
        ["input", "change"].forEach((type) => list.dispatchEvent(new Event(type, { bubbles: true })));
        return true;"""
            .formatted(new TextNode(list), new TextNode(text));
    Wait.atMost(Duration.ofSeconds(45))
        .untilAsserted(() -> assertThat(browser.script(script)).as(browser.text()).isEqualTo(true));
  }

  /** Ticks or clears the box, or presses the radio button, of a label that begins with a text. */
  void tick(String label) {
    browser.script(
        "[...document.querySelectorAll('label')].find((each) => each.textContent.startsWith(%s)).click()"
            .formatted(new TextNode(label)));
  }

  void next(String question) {
    browser.click("Next");
    browser.awaitText(question);
    awaitAnswer();
  }

  void nextIsRefused(String... reasons) {
    String step = browser.texts("h2").get(0);
    browser.click("Next");
    for (String reason : reasons) {
      browser.awaitText(By.className("outcome"), reason);
    }
    assertThat(browser.texts("h2")).containsExactly(step);
  }

  void toStrategies(String destination) {
    next(DESTINATION);
    choose("destination", destination);
    next(STRATEGY);
  }

  void toLastStep(String destination) {
    toStrategies(destination);
    next(SYNC);
    next(MIRROR);
  }

  /** Returns once nothing on the page says that it is waiting. */
  void awaitAnswer() {
    Wait.atMost(Duration.ofSeconds(90)).until(() -> browser.count(".pending") == 0);
  }

  void create() {
    browser.click("Create mirror");
    browser.awaitText("Created.");
  }

  /** Keeps the step's screenshots, and checks that it names no setting outside its SQL. */
  void look(String name) throws IOException {
    String page = browser.text();
    for (String sql : browser.texts("pre")) {
      page = page.replace(sql, "");
    }
    assertThat(page)
        .doesNotContainPattern(
            "\\b(connection|columns|key|cursor|source|target|write|drift|shard|topic|snapshot|pagination|transforms)\\.[a-z]{3}");
    browser.shoot(name);
  }
}
