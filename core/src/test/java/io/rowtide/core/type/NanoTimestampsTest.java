package io.rowtide.core.type;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Literal;
import java.time.LocalDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NanoTimestampsTest {
  @ParameterizedTest
  @CsvSource({
    "0001-01-01 00:00:00.0000000,",
    "1677-09-21 00:12:43.1452241,",
    "1677-09-22 00:00:00.0000001, -9223286399999999900",
    "1969-12-31 23:59:59.9999999, -100",
    "2262-04-11 23:47:16.8547758, 9223372036854775800",
    "2262-04-11 23:47:16.8547759,",
    "9999-12-31 23:59:59.9999999,"
  })
  void aTimeIsACountWhereOneHasRoomAndElseALiteral(String text, Long count) {
    LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));

    Object cell = NanoTimestamps.cellOf(time);

    assertThat(cell).isEqualTo(count == null ? new Literal(text) : count);
    assertThat(NanoTimestamps.timeOf(cell)).isEqualTo(time);
  }
}
