package io.rowtide.source.engine.mysql.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlCellsTest {
  @ParameterizedTest
  @CsvSource({
    "1970-01-01 00:00:01, 1970-01-01T00:00:01Z",
    "2000-10-10 10:10:10.000, 2000-10-10T10:10:10Z",
    "2020-01-30 00:00:00.000000, 2020-01-30T00:00:00Z",
    "2024-02-29 23:59:50.5, 2024-02-29T23:59:50.5Z",
    "2038-01-19 03:14:07.000010, 2038-01-19T03:14:07.00001Z",
    "2106-02-07 06:28:15.999999, 2106-02-07T06:28:15.999999Z"
  })
  void aTimestampHasOneTextFromTheLogAndFromAQuery(String printed, String cell) {
    long micros = Instant.EPOCH.until(Instant.parse(cell), ChronoUnit.MICROS);
    assertThat(MySqlCells.instant(micros)).isEqualTo(cell);
    assertThat(MySqlCells.instant(printed.getBytes(ISO_8859_1))).isEqualTo(cell);
  }

  @Test
  void aDateThatDoesNotExistKeepsTheServersText() {
    assertThat(MySqlCells.dateTime(0, 0, 0, 0, 0)).isEqualTo(new Literal("0000-00-00 00:00:00"));
    assertThat(MySqlCells.dateTime(987, 2, 30, MySqlCells.micros(1, 20, 3, 40_000), 3))
        .isEqualTo(new Literal("0987-02-30 01:20:03.040"));
  }
}
