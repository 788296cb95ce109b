package io.rowtide.source.engine.postgres.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MalformedMessageTest {
  @ParameterizedTest
  @CsvSource({
    "empty, ''",
    "a name with no end, 520000400173",
    "a negative length, 49000040014e000174fffffffb",
    "an insert with only an old row, 49000040014b00016e",
    "an update with no new row, 55000040014b00016e",
    "a truncate of a negative count, 54ffffffff00"
  })
  void aMessageOfAnotherLayoutIsRefusedInWords(String what, String hex) {
    assertThatThrownBy(
            () -> PostgresLogMessage.parse(ByteBuffer.wrap(HexFormat.of().parseHex(hex))), what)
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining("not laid out as pgoutput's are");
  }
}
