package io.rowtide.console.setup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WizardWordingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Name that field in key.columns.|Name that field in “Key columns”.",
        "table.files.a.encoding is not valid.|“Encoding” of files.a is not valid.",
        "table.api.a.pagination.next is not valid.|“Field for the next page” of api.a is not valid.",
        "tables is not valid.|“Tables” is not valid.",
        "connection.url is not valid.|The URL is not valid.",
        "Its shard was written with write.mode=soft_delete.|Its shard was written in the write mode “Soft delete”."
      })
  void aSettingBecomesItsField(String message, String worded) {
    assertThat(WizardWording.plain(message)).isEqualTo(worded);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Its columns are in two tables.", "Cannot read source.paths, or api.records."})
  void otherWordsStay(String message) {
    assertThat(WizardWording.plain(message)).isEqualTo(message);
  }
}
