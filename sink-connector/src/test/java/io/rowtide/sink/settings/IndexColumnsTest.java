package io.rowtide.sink.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexColumnsTest {
  @Test
  void entriesAreReadAsTypedAndWrittenBack() {
    List<IndexColumns> indexes = IndexColumns.parse("a,( b ,\"c, (\"\"d)\" ), (é), a, ");

    assertThat(indexes)
        .map(IndexColumns::names)
        .containsExactly(List.of("a"), List.of("b", "c, (\"d)"), List.of("é"));
    assertThat(IndexColumns.parse(IndexColumns.format(indexes))).isEqualTo(indexes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a desc", "lower(a)", "(a, b", "()", "a,, b", "((a))", "(a, a)"})
  void anythingElseIsRefused(String text) {
    assertThatThrownBy(() -> IndexColumns.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }

  /** Mirrors have it in their indexes' names. */
  @Test
  void anIdNeverChanges() {
    assertThat(new IndexColumns(List.of("status", "created_at")).id()).isEqualTo("1f7576cf");
  }
}
