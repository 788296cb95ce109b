package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** Nobody is locked out by mistake, and nobody who is shut out keeps a page. */
@Tag("long")
class ConsoleSessionsIT extends ConsoleCase {
  @Test
  void theOnlyEditorCannotRevokeThemselvesAndIsAskedBeforeSigningOut() {
    openConsole();
    invite("zoe", "EDITOR");
    browser.element("tbody .warning").click();
    browser.awaitText("That is you.");
    browser.click("Revoke");
    browser.awaitText("is the only editor who is signed in");
    browser.click("Cancel");

    browser.click("Sign out");
    browser.awaitText("No other editor is signed in.");
    confirm("Sign out");
    browser.awaitText(By.tagName("h1"), "Sign in");
  }

  @Test
  void aRevokedUsersOpenPageLosesItsData() {
    openConsole();
    try (Browser theirs = new Browser()) {
      theirs.open(invite("zoe", "VIEWER"));
      theirs.click("Connections");
      theirs.awaitText("warehouse", target.name());
      browser.element("tbody tr:nth-child(2) .warning").click();
      browser.awaitText("Revoke zoe?");
      confirm("Revoke");

      theirs.awaitText(By.tagName("h1"), "Sign in");
      assertThat(theirs.text()).doesNotContain("warehouse", target.name(), "zoe");
    }
  }

  @Test
  void aLinkTakesNoSessionAwayUnasked() {
    openConsole();
    URI used = console.ownersLink();
    browser.open(used);
    pipeline.await("the link to be used", () -> browser.text().contains("New mirror"));
    browser.click("Team");
    browser.awaitText("Audit log");
    browser.open(used);
    browser.awaitText("you are still signed in", "New mirror");

    browser.open(invite("zoe", "VIEWER"));
    browser.awaitText("this link is for zoe");
    confirm("Cancel");
    browser.awaitText("· editor", "New mirror");
  }

  private URI invite(String name, String role) {
    browser.click("Team");
    browser.fill("name", name);
    browser.pick("role", role);
    browser.click("Make a sign-in link");
    browser.awaitText(By.tagName("table"), name);
    return URI.create(browser.element(".notice pre").getText());
  }
}
