package io.rowtide.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.TableId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TablePatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "public.orders | public | Orders | true",
        "public.orders | public | orders_old | false",
        "public.\"orders\" | public | Orders | false",
        "*.ord?rs* | sales | orders_2024 | true",
        "public.*_log | public | a_log_log | true",
        "public.a_c | public | abc | false",
        "public.\"*\" | public | orders | false",
        "x.y, \"a.b\".\"c,\"\"d\" | a.b | c,\"d | true",
        "public.order items | public | order items | true",
      })
  void matches(String patterns, String schema, String table, boolean expected) {
    TableId id = new TableId(schema, table);
    assertThat(TablePattern.anyMatches(TablePattern.parseList(patterns), id)).isEqualTo(expected);
    assertThat(TablePattern.parseList(TablePattern.naming(id)).get(0).matches(id)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.b,c.d",
        " a.b , c.d ,",
        "a.b\r\nc.d\r\n",
        "a.b,,\n c.d",
        "a . b,c.d",
        "\"a\".\"b\" ,c.d"
      })
  void listsAsPeopleTypeThem(String text) {
    assertThat(TablePattern.parseList(text))
        .hasSize(2)
        .first()
        .matches(p -> p.matches(new TableId("a", "b")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", "db.public.orders", "public\\..*", "a.\"b", "a.b;c.d", "a."})
  void anythingElseIsRefusedWithTheForm(String text) {
    assertThatThrownBy(() -> TablePattern.parseList(text)).hasMessageContaining("<schema>.<table>");
  }

  @Test
  void manyStarsDoNotTakeExponentialTime() {
    TablePattern pattern = TablePattern.parseList("s." + "*a".repeat(60) + "b").get(0);
    assertThat(pattern.matches(new TableId("s", "a".repeat(200)))).isFalse();
  }
}
