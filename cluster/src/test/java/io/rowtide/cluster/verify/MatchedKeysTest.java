package io.rowtide.cluster.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatchedKeysTest {
  @Test
  void tellsEverySpellingOfANumberApart() {
    List<List<String>> names =
        Stream.of(
                "7",
                "007",
                "+7",
                "-7",
                "7.0",
                "7 ",
                "",
                "0",
                "4103",
                "9".repeat(18),
                "9".repeat(19),
                "7,1")
            .map(name -> List.of(name.split(",", -1)))
            .toList();
    for (List<String> added : names) {
      try (MatchedKeys keys = new MatchedKeys()) {
        keys.add(added);
        assertThat(names.stream().filter(keys::contains)).containsExactly(added);
      }
    }
  }

  @Test
  void keepsNumbersThatLieTooFarApartForItsMemory() {
    List<Long> numbers = LongStream.rangeClosed(1, 40_000).map(n -> n << 20).boxed().toList();
    try (MatchedKeys keys = new MatchedKeys()) {
      numbers.forEach(number -> keys.add(List.of(number.toString())));
      assertThat(numbers)
          .allMatch(number -> keys.contains(List.of(number.toString())))
          .noneMatch(number -> keys.contains(List.of(Long.toString(number + 1))));
    }
  }
}
