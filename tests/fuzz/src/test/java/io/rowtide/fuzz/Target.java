package io.rowtide.fuzz;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A decoder and its oracle. Whatever the input, the decoder must give a right value or a clear
 * error. A target throws if it did neither.
 */
public interface Target {
  /** Inputs to start from. By default they are random, for a target that reads {@link Choices}. */
  default List<byte[]> seeds() {
    Random random = new Random(1);
    return Stream.generate(
            () -> {
              byte[] seed = new byte[200];
              random.nextBytes(seed);
              return seed;
            })
        .limit(60)
        .toList();
  }

  void accept(byte[] input) throws Exception;
}
