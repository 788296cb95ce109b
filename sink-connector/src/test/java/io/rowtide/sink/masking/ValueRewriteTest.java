package io.rowtide.sink.masking;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.HiddenColumn.Stage;
import org.junit.jupiter.api.Test;

class ValueRewriteTest {
  private static final String TOKEN = "ab".repeat(32);
  private static final String LABEL = "hash:1";

  @Test
  void aClearValueThatLooksLikeAHashIsHashedOnlyInAnOlderRow() {
    assertThat(after("").apply(TOKEN, 9, false)).isEqualTo("hashed");
    assertThat(after("").apply(TOKEN, 10, false)).isEqualTo(TOKEN);
  }

  @Test
  void aCellThatANewerRowKeptIsFoundByItsForm() {
    assertThat(after("").apply("clear", 15, false)).isEqualTo("hashed");
    assertThat(after("").apply(TOKEN, 15, true)).isNull();
    assertThat(after("").apply(TOKEN, 21, true)).isEqualTo(TOKEN);
  }

  @Test
  void anEarlierMasksValueIsNeverMaskedAgain() {
    assertThat(after("hash:2").apply(TOKEN, 9, false)).isNull();
    assertThat(after("last:4").apply("****1234", 9, false)).isNull();
    assertThat(after(LABEL).apply(TOKEN, 9, false)).isEqualTo(TOKEN);
    assertThat(after(LABEL).apply("clear", 9, false)).isEqualTo("hashed");
  }

  /** The mask began at 10, and its snapshot ended at 20. */
  private static ValueRewrite after(String earlier) {
    return new ValueRewrite(
        new HiddenColumn("c", "c", LABEL, earlier, Stage.DUE, 10, true, 20),
        text -> "hashed",
        false);
  }
}
