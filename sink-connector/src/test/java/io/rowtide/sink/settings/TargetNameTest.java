package io.rowtide.sink.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rowtide.core.change.TableId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TargetNameTest {
  @Test
  void onlyTheTemplatesOwnDotAndBracesCount() {
    TableId source = new TableId("Shop", "a.{schema}$1");

    assertThat(TargetName.parse("{topic}").resolve(source, "p.s.t"))
        .isEqualTo(new TableId("", "p.s.t"));
    assertThat(TargetName.parse("raw_{schema}.{table}").resolve(source, "p.s.t"))
        .isEqualTo(new TableId("raw_Shop", "a.{schema}$1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{tabel}", "${topic}", "a.b.c", ".t", "s.", "\"t\"", "{table"})
  void refusesWhatIsProbablyAMistake(String template) {
    assertThatIllegalArgumentException().isThrownBy(() -> TargetName.parse(template));
  }
}
