package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.Installation;
import io.rowtide.cli.server.LocalServer;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.console.ConsoleServer;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.NotRun;
import io.rowtide.tests.fixture.Wait;
import io.rowtide.tests.server.Programs;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Headless Chromium, in the words of someone who uses it. */
final class Browser implements AutoCloseable {
  private static final int MOST_TABS = 60;

  private final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--window-size=1200,900")
            .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                .build(),
            options);
  }

  void open(URI address) {
    driver.get(address.toString());
  }

  /** Starts a console, and signs in as its owner. */
  ConsoleServer openConsole(ConnectClient connect, Path state) {
    ConsoleServer console =
        new ConsoleServer(
            new ConnectCluster(connect),
            new ConsoleServer.Options(
                LocalServer.HOST, 0, Optional.empty(), state, Optional.empty()));
    open(console.ownersLink());
    return console;
  }

  /** Adds a connection, on the page that lists them. */
  void register(String name, Database database) {
    fill("name", name);
    fill("url", database.login().url());
    fill("user", database.login().user());
    fill("password", database.login().password());
    script("[...document.querySelectorAll('form button')][0].click()");
    awaitText("PostgreSQL 1");
    click("Save");
    awaitText(By.tagName("table"), name);
  }

  String text() {
    return driver.findElement(By.tagName("body")).getText();
  }

  void awaitText(String... texts) {
    retry(() -> assertThat(text()).contains(texts));
  }

  void awaitText(By part, String text) {
    retry(() -> assertThat(driver.findElement(part).getText()).contains(text));
  }

  /** The button or link with this text, in the dialog if one is open. */
  void click(String text) {
    retry(
        () ->
            driver
                .findElements(By.cssSelector(count("dialog") > 0 ? "dialog button" : "a, button"))
                .stream()
                .filter(each -> each.getText().equals(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing says " + text + " in: " + text()))
                .click());
  }

  void fill(String name, String text) {
    retry(() -> driver.findElement(By.name(name)).clear());
    driver.findElement(By.name(name)).sendKeys(text);
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Presses Tab until the focus is on a control of this name, or with this label. */
  void tabTo(String name) {
    for (int i = 0; i < MOST_TABS; i++) {
      press(Keys.TAB);
      if (driver
          .executeScript(
              "const e = document.activeElement; return [e.name, e.closest('label, button, a')?.textContent].includes(arguments[0])",
              name)
          .equals(true)) {
        return;
      }
    }
    throw new AssertionError("The keyboard does not reach " + name + " in: " + text());
  }

  /** Waits until the page has none of these texts. */
  void awaitGone(String... texts) {
    retry(() -> assertThat(text()).doesNotContain(texts));
  }

  /** Picks an option of a list by its value. */
  void pick(String name, String value) {
    retry(
        () ->
            driver
                .findElement(By.cssSelector("[name=%s] [value='%s']".formatted(name, value)))
                .click());
  }

  WebElement element(String selector) {
    AtomicReference<WebElement> found = new AtomicReference<>();
    retry(() -> found.set(driver.findElement(By.cssSelector(selector))));
    return found.get();
  }

  Actions mouse() {
    return new Actions(driver);
  }

  List<String> texts(String selector) {
    AtomicReference<List<String>> texts = new AtomicReference<>();
    retry(
        () ->
            texts.set(
                driver.findElements(By.cssSelector(selector)).stream()
                    .map(WebElement::getText)
                    .toList()));
    return texts.get();
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  Object script(String script) {
    return driver.executeScript(script);
  }

  /** With {@code -Dscreenshots}, keeps the page in light, in dark and at a narrow width. */
  void shoot(String name) throws IOException {
    if (System.getProperty("screenshots") == null) {
      return;
    }
    Path folder = Files.createDirectories(Installation.home().resolve("tests/target/screenshots"));
    for (String look : List.of("dark", "narrow", "light")) {
      driver.executeCdpCommand(
          "Emulation.setEmulatedMedia",
          Map.of(
              "features",
              List.of(
                  Map.of(
                      "name",
                      "prefers-color-scheme",
                      "value",
                      look.equals("dark") ? "dark" : "light"))));
      int width = look.equals("narrow") ? 390 : 1200;
      resize(width, 400);
      resize(width, Math.max(480, (Long) script("return document.documentElement.scrollHeight")));
      Files.write(
          folder.resolve(name + "-" + look + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }
    driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
  }

  @Override
  public void close() {
    driver.quit();
  }

  private void resize(int width, long height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** A live page replaces its elements. */
  private static void retry(Runnable step) {
    Wait.atMost(Duration.ofSeconds(45))
        .pollInterval(Duration.ofMillis(150))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }

  private static File program(String name) {
    return Programs.find(name)
        .orElseThrow(
            () ->
                NotRun.because(
                    "The console's pages need chromium and chromedriver on the PATH. On Debian, install chromium-driver."))
        .toFile();
  }
}
