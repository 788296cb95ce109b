package io.rowtide.console.change;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingLabelsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Change table.public.t.snapshot.version on the source. | Take a new snapshot.",
        "Or add public.t to tables.exclude on the source. | Or delete the mirror of public.t.",
        "It has write.mode=soft_delete. | It has “Write mode” = Soft delete.",
        "Set table.public.t.columns.keep=a on the source. | Set “Columns that are no secret” of public.t to a.",
        "table.public.t.schedule is not valid. | “Schedule” of public.t is not valid.",
        "Or set mode=compare on the source. | Or set “Strategy” to compare.",
        "The mode of shop.key.columns is odd. | The mode of shop.key.columns is odd."
      })
  void putsLabelsForKeys(String message, String expected) {
    assertThat(SettingLabels.reword(message)).isEqualTo(expected);
  }

  @Test
  void leavesSqlAsItIs() {
    String message = "Run this:\n  ALTER TABLE key.columns ADD a int;";

    assertThat(SettingLabels.reword(message)).isEqualTo(message);
  }
}
