package io.rowtide.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.TableId;
import org.junit.jupiter.api.Test;

class OddPatternsTest {
  @Test
  void aQuestionMarkIsOneCharacterAlsoOutsideTheBasicPlane() {
    TableId table = new TableId("s", "𠮷");

    assertThat(TablePattern.anyMatches(TablePattern.parseList("s.?"), table)).isTrue();
    assertThat(TablePattern.anyMatches(TablePattern.parseList("s.??"), table)).isFalse();
  }

  @Test
  void aBlankNameIsRefused() {
    assertThatThrownBy(() -> TablePattern.parseList("public. ,public.orders"))
        .hasMessageContaining("Cannot read 'public.'");
  }
}
