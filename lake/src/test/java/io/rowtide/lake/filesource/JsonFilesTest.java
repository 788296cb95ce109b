package io.rowtide.lake.filesource;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON and JSON Lines. */
class JsonFilesTest extends FolderCase {
  private static final String ONE =
      "{\"id\": 1, \"zip\": \"12\", \"price\": 1.10, \"tags\": [1.50, {\"a\": null}]}";
  private static final String TWO =
      "{\"ID\": 2, \"price\": 1e2, \"at\": \"2025-01-01T01:00:00+01:00\", \"tags\": \"x\", \"zip\": null}";
  private static final String TABLE =
      "id:INT64 zip:STRING price:VARIABLE_DECIMAL tags:JSON at:ZONED_TIMESTAMP\n1|12|1.10|[1.50,{\"a\":null}]|NULL\n2|NULL|100|\"x\"|2025-01-01T00:00:00Z";

  @ParameterizedTest
  @ValueSource(strings = {"%s\n%s", "\uFEFF%s\r\n\r\n%s\r\n", "[%s,\n%s]"})
  void linesAndArraysGiveTheSameTable(String form) throws IOException {
    write("a.json", form.formatted(ONE, TWO));
    assertThat(read()).isEqualTo(TABLE);
  }

  @Test
  void recordsMayBeInsideADocument() throws IOException {
    write("a.json", "{\"n\": 2, \"result\": {\"items\": [%s, %s]}}".formatted(ONE, TWO));
    config.put("records", "result.items[*]");
    assertThat(read()).isEqualTo(TABLE);
    config.put("records", "result.item");
    assertThat(read()).contains("no array of records at result.item");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
      {"a": 1}~{"a": "secret   ! line 2, the JSON ends too soon
      {"a": 1}~{"a": secret}   ! line 2, the JSON is malformed
      {"a": 1, "a": 2}         ! two columns have the name a
      {"a": 1}~"secret"        ! line 2, a record is not a JSON object
      {"a": "\\ud800"}         ! column a is not valid text
      ~                        ! a.json is empty
      """)
  void malformedJsonIsRefusedWithoutItsValues(String text, String message) throws IOException {
    write("a.json", text.replace('~', '\n'));
    assertThat(read()).contains(message).doesNotContain("secret");
  }

  @Test
  void deepNestingIsRefused() throws IOException {
    write("a.jsonl", "{\"a\": " + "[".repeat(100_000));
    assertThat(read()).contains("nested over 500 deep");
  }
}
