package io.rowtide.sink.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HookTest {
  @Test
  void statementsAndPlaceholdersAreFoundOnlyOutsideQuotesAndComments() {
    SqlHook hook =
        SqlHook.parse(
            "\uFEFF-- it's; first\r\ninsert into log values ({mirror_name}, 'a;''{mirror}');; /* ; */ DO $x$ BEGIN a; END $x$; SELECT \"b;\", `c;` FROM {mirror};\r\n");

    assertThat(hook.fill("T", "'t'"))
        .containsExactly(
            "insert into log values ('t', 'a;''{mirror}')",
            "DO $x$ BEGIN a; END $x$",
            "SELECT \"b;\", `c;` FROM T");
    assertThat(hook.firstWords()).containsExactly("INSERT", "DO", "SELECT");
  }

  @Test
  void whatCannotRunInTheSinksTransactionIsRefused() {
    assertThatThrownBy(() -> SqlHook.parse("SELECT 1; /* done */ commit"))
        .hasMessageContaining("Leave out");
    assertThatThrownBy(() -> SqlHook.parse("SELECT 'it\\'s'")).hasMessageContaining("not closed");
    assertThatThrownBy(() -> SqlHook.parse("SET @@AutoCommit = 1"))
        .hasMessageContaining("autocommit");
    assertThatThrownBy(() -> SqlHook.parse("DO $$ a")).hasMessageContaining("not closed");
    assertThatThrownBy(() -> SqlHook.parse("ANALYZE {table}")).hasMessageContaining("{mirror}");
    assertThatThrownBy(() -> SqlHook.parse(" ".repeat(70_000))).hasMessageContaining("at most");
  }

  @Test
  void aLongStringIsOneToken() {
    assertThat(SqlHook.parse("DO $$" + "a;".repeat(30_000) + "$$").firstWords())
        .containsExactly("DO");
  }
}
