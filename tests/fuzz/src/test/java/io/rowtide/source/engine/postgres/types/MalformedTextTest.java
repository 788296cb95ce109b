package io.rowtide.source.engine.postgres.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedTextTest {
  @ParameterizedTest
  @CsvSource({
    "bool, yes",
    "int2, 32768",
    "int4, 1x",
    "int8, 9223372036854775808",
    "numeric, 1e999999999",
    "numeric, 1.2.3",
    "float8, secret",
    "bytea, \\001a",
    "date, 31.03.2024",
    "date, 9999999-01-01",
    "time, 01:61:00",
    "timestamp, 2024-03-31",
    "timestamptz, 2024-03-31 04:30:00+02"
  })
  void textThatTheServerDoesNotPrintIsRefusedAndNeverBecomesAValue(String type, String text)
      throws Exception {
    assertThat(TextValueTarget.decode(PostgresCodecs.builtIn(type, -1).decoder(), text)).isEmpty();
  }

  @Test
  void aTimestampTooEarlyToCountDoesNotWrapAround() throws Exception {
    String text = "2000671-01-01 00:00:00 BC";

    assertThat(TextValueTarget.decode(PostgresTemporals::timestamp, text))
        .contains(new Literal(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a}", "{a", "{a,}", "{,a}", "{\"a\"b}", "{\"a\\\"}"})
  void anArrayNeverReadsIntoTheNextColumn(String text) throws Exception {
    assertThat(
            TextValueTarget.decode(new PostgresArrayDecoder(PostgresCodecs.text().decoder()), text))
        .isEmpty();
  }
}
