package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The wizard keeps masks and refuses what would do harm, and an orphan is let go from its page. */
class WizardGuardsIT extends WizardCase {
  private final String marker = "marker-" + UUID.randomUUID();

  @Test
  void maskOutlastsWideningAndSlipsAreRefused() throws IOException {
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY, email text); INSERT INTO users VALUES (1, '%s')"
            .formatted(marker),
        "CREATE TABLE shops (id int PRIMARY KEY, email text); INSERT INTO shops VALUES (1, 'info')");
    openConsole();
    maskOneTable();
    widen();
    maskAColumnThatIsYetToCome();

    create();
    pipeline.awaitMirrored("shops");
    pipeline.awaitAsserted(
        () -> assertThat(target.column("SELECT length(email) FROM users")).containsExactly("64"));
    assertThat(pipeline.topics().read(pipeline.prefix() + "_log.public.users").toString())
        .contains("email")
        .doesNotContain(marker);
    assertThat(Files.readString(pipeline.worker().log())).doesNotContain(marker);
  }

  private void maskOneTable() {
    begin("shop");
    pick("public.users");
    next(DESTINATION);
    choose("destination", "shop");
    nextIsRefused("public.users would be its own mirror");
    assertThat(browser.text()).doesNotContain("TRUNCATE", "ALTER TABLE");
    choose("destination", "warehouse");
    List.of(STRATEGY, SYNC, MIRROR).forEach(this::next);
    browser.click("Mask a column");
    browser.press("email");
    browser.fill("maskSecret", "a secret that is long" + Keys.TAB);
  }

  private void widen() {
    for (String step : List.of(SYNC, STRATEGY, DESTINATION, "Which tables?")) {
      browser.click("Back");
      browser.awaitText(step);
    }
    tick("public.users");
    pick("public.*");
    toLastStep("warehouse");
    browser.awaitText("public.shops", "would be sent in the clear");
    browser.fill("keptColumns", "email" + Keys.TAB);
    browser.awaitText("character varying(64)");
  }

  private void maskAColumnThatIsYetToCome() {
    browser.click("Mask a column");
    browser.press("emial", Keys.TAB);
    browser.awaitText("public.*.\"emial\"", "The nearest column is email");
    browser.fill("futureColumns", "emial" + Keys.TAB);
    browser.awaitText("character varying(64)");
  }

  @Test
  void orphanIsReleased() {
    source.execute(
        "CREATE TABLE users (id int PRIMARY KEY)",
        "CREATE TABLE shops (id int PRIMARY KEY, email text); INSERT INTO shops VALUES (1, 'info')");
    pipeline.start().awaitMirrored("shops");
    openConsole();
    releaseADroppedTable();
  }

  private void releaseADroppedTable() {
    browser.click("public.shops");
    source.execute("DROP TABLE shops");
    browser.awaitText(By.className("route"), "Orphaned");
    browser.click("Release");
    browser.awaitText("The mirror table stays");
    browser.click("Release");
    browser.awaitText("Released public.shops");
    pipeline.await(
        "it to leave the list", () -> !browser.texts("tbody .name").contains("public.shops"));
    assertThat(target.column("SELECT email FROM shops")).containsExactly("info");
  }
}
