package io.rowtide.source.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedCopyTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "a\n", "a\tb\tc\n", "a\tb", "\\Nx\tb\n", "a\t\\101\n"})
  void aLineWithOtherColumnsOrEscapesIsRefusedInWords(String line) {
    assertThatThrownBy(() -> PostgresTuple.ofCopy(line.getBytes(UTF_8), 2))
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining("COPY gave a row");
  }
}
