package io.rowtide.sink.store.jdbc.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.sink.store.NamingRules;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SqlSyntaxTest {
  private final SqlSyntax syntax = new SqlSyntax(new NamingRules(63, Set.of(), Set.of()));

  @Test
  void aNameThatLooksLikeAPlaceholderOrHasAQuoteIsLeftAlone() {
    Map<String, String> values = Map.of("table", "it's {rows} $1", "rows", "o'clock");

    assertThat(syntax.fill("{table}, '{}', {rows}", values::get))
        .isEqualTo("it's {rows} $1, '{}', o'clock");
  }

  @Test
  void whatIsFilledInBetweenQuotesIsEscaped() {
    syntax.escape("\\\\", "$0$0");

    assertThat(syntax.fill("'it''s {name}' {name}", name -> "a'\\"))
        .isEqualTo("'it''s a''\\\\' a'\\");
  }

  @Test
  void anUnknownPlaceholderIsNamed() {
    assertThatThrownBy(() -> syntax.fill("DROP {tabel}", name -> null))
        .hasMessageContaining("no {tabel}");
  }

  @Test
  void theFirstCaseThatMatchesATypeComesBeforeTheUsualText() {
    syntax
        .when(SqlTemplate.LEDGER_TYPE, "text", "clob")
        .when(SqlTemplate.LEDGER_TYPE, "t.*", "other");

    assertThat(syntax.texts(SqlTemplate.LEDGER_TYPE, "text")).containsExactly("clob");
    assertThat(syntax.texts(SqlTemplate.LEDGER_TYPE, "boolean")).containsExactly("{type}");
  }
}
