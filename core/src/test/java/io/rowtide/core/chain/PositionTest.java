package io.rowtide.core.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PositionTest {
  @Test
  void textReadsBackAndSortsLikeThePosition() {
    Random random = new Random(1);
    List<Position> positions =
        Stream.generate(
                () ->
                    new Position(
                        random.nextInt(3),
                        random.nextInt(3) - 1L,
                        random.nextInt(20),
                        random.nextLong(1L << 56)))
            .limit(500)
            .sorted()
            .toList();

    assertThat(positions)
        .map(Position::toString)
        .isSorted()
        .map(Position::parse)
        .isEqualTo(positions);
  }

  @Test
  void otherTextIsRefused() {
    assertThatThrownBy(() -> Position.parse("0/16B3748"))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
