package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.status.DeployedConnector;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Moving through the wizard: its draft, its waiting, and the check of each step. */
@Tag("long")
class WizardStepsIT extends WizardCase {
  @BeforeEach
  void open() {
    source.execute(
        "CREATE TABLE pay (id int PRIMARY KEY, email text, updated_at timestamptz)",
        "CREATE TABLE pay_summary (id int PRIMARY KEY)",
        "CREATE TABLE \"Pay_Summary\" (id int PRIMARY KEY)");
    openConsole();
    begin("shop");
  }

  @Test
  void onlyWhatWasTickedIsMirrored() {
    awaitAnswer();
    browser.fill("table", "public.pay");
    nextIsRefused("Tick at least one table");
    tick("public.pay_summary");
    toLastStep("warehouse");
    assertThat(browser.texts(".ddl").get(0)).containsOnlyOnce("CREATE TABLE");
    create();

    pipeline.awaitMirrored("pay_summary");
    assertThat(created().get(ConnectorConfig.TABLES)).isEqualTo("\"public\".\"pay_summary\"");
  }

  @Test
  void theDraftOutlastsBackAndAReloadButItsSecretIsNeverStored() {
    String secret = "a secret that is long";
    pick("public.pay");
    toLastStep("warehouse");
    choose("writeMode", "History");
    browser.click("Mask a column");
    browser.press("email");
    browser.fill("maskSecret", secret + Keys.TAB);
    browser.awaitText("character varying(64)");

    for (String step : new String[] {SYNC, STRATEGY, DESTINATION}) {
      browser.script("history.back()");
      browser.awaitText(step);
    }
    assertThat(valueOf("destination")).isEqualTo("warehouse");
    browser.click("Connections");
    browser.awaitText("Add a lake");
    browser.script("history.back()");
    browser.awaitText(DESTINATION);
    browser.script("location.hash = '#/new/mirror'");
    browser.awaitText("character varying(64)");
    assertThat(valueOf("maskSecret")).isEqualTo(secret);
    assertThat(
            (String)
                browser.script(
                    "return JSON.stringify([sessionStorage, localStorage, history.state, document.cookie, location.href, document.body.outerHTML])"))
        .contains("email")
        .doesNotContain(secret);

    browser.script("location.reload()");
    browser.awaitText("Masks need a secret");
    assertThat(valueOf("writeMode")).isEqualTo("history");
    assertThat(valueOf("column")).isEqualTo("email");
    assertThat(valueOf("maskSecret")).isEmpty();

    browser.script("location.hash = '#/new/destination'");
    browser.fill("mirrorName", "unchecked");
    browser.script("location.hash = '#/new/mirror'");
    pipeline.await(
        "the unchecked step",
        () -> browser.script("return location.hash").equals("#/new/destination"));
    browser.awaitText(DESTINATION);
    browser.click("Start over");
    browser.awaitText("Which tables?");
    assertThat(valueOf("source")).isEmpty();
  }

  @Test
  void signingOutForgetsTheDraft() {
    pick("public.pay");
    next(DESTINATION);
    browser.click("Sign out");
    browser.awaitText("No other editor is signed in.");
    browser.click("Sign out");
    browser.awaitText(By.tagName("h1"), "Sign in");
    assertThat(browser.script("return sessionStorage.length")).isEqualTo(0L);
  }

  @Test
  void eachStepRefusesItsOwnMistakes() throws IOException {
    target.execute("CREATE TABLE pay (id int PRIMARY KEY); INSERT INTO pay VALUES (1)");
    console.addConnection(
        "absent", target.login().url().replace(target.name(), "absent"), "nobody", "");
    browser.click("Start over");
    begin("shop");
    pick("public.paid");
    nextIsRefused("'public.paid' in “Tables” matches no table");
    look("wizard-source-refused");
    tick("public.paid");
    pick("public.pay");
    next(DESTINATION);

    choose("destination", "absent");
    nextIsRefused("Cannot use the target", "Check it under Connections");
    choose("destination", "shop");
    nextIsRefused("public.pay would be its own mirror");
    choose("destination", "warehouse");
    nextIsRefused("that table has rows", "in “Name of the mirror table”, write another name");
    look("wizard-destination-refused");
    browser.fill("mirrorName", "a.b.c");
    assertThat(browser.text()).doesNotContain("that table has rows");
    nextIsRefused("“Name of the mirror table” is not valid");
    browser.fill("mirrorName", "${env:HOME}");
    nextIsRefused("has a reference to a secret");
    browser.fill("mirrorName", "{table}_copy");
    next(STRATEGY);

    browser.fill("cursor", "email" + Keys.TAB);
    browser.awaitText("its cursor email has the type text", "choose the strategy “Compare”");
    look("wizard-strategy-refused");
    next(SYNC);
    next(MIRROR);
    create();

    begin("shop");
    pick("public.pay");
    nextIsRefused("already has a mirror named " + pipeline.prefix());
  }

  @Test
  void aStepShowsThatItIsWaitingAndAsksOnce() throws IOException {
    pick("public.pay");
    browser.script(
        """
        const send = fetch;
        const gate = new Promise((open) => (window.answer = open));
        window.asked = 0;
        window.fetch = async (...request) => (window.asked++, await gate, send(...request));""");
    browser.click("Next");
    browser.click("Next");
    browser.awaitText("Checking the source…");
    assertThat(browser.count("form[aria-busy=true] [inert] [name=table]")).isOne();
    assertThat(browser.script("return window.asked")).isEqualTo(1L);
    look("wizard-waiting");
    browser.script("window.answer()");
    browser.awaitText(DESTINATION);
  }

  @Test
  void itSaysHowSoonDeletesArrive() throws IOException {
    pick("public.pay");
    toStrategies("warehouse");
    next(SYNC);
    awaitDeletes("within moments");
    chooseStrategy("Compare");
    awaitDeletes("with the next run, within about 5 minutes");
    chooseStrategy("Incremental");
    awaitDeletes("with the next comparison, within about an hour");
    choose("everyMinutes", "Manual");
    awaitDeletes("only when you press Sync now");
    choose("everyMinutes", "Every minute");
    choose("compareMinutes", "Every 15 minutes");
    awaitDeletes("within about 15 minutes");
    look("wizard-deletes");
    next(MIRROR);
    browser.awaitText("within about 15 minutes");
    create();

    assertThat(created().settings())
        .containsEntry("poll.interval.ms", "60000")
        .containsEntry("compare.interval.ms", "900000");
  }

  private void chooseStrategy(String title) {
    browser.click("Back");
    browser.awaitText(title, STRATEGY);
    awaitAnswer();
    tick(title);
    next(SYNC);
  }

  private void awaitDeletes(String when) {
    browser.awaitText(By.className("deletes"), when);
  }

  private String valueOf(String field) {
    return (String)
        browser.script("return document.getElementsByName('%s')[0].value".formatted(field));
  }

  private ConnectorConfig created() {
    pipeline.await(
        "both connectors",
        () -> cluster.connectors(name -> name.startsWith(pipeline.prefix())).size() == 2);
    return cluster.connectors(name -> name.startsWith(pipeline.prefix())).stream()
        .map(DeployedConnector::config)
        .filter(config -> !config.isSink())
        .findAny()
        .orElseThrow();
  }
}
