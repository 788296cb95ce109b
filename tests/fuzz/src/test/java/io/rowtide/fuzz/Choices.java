package io.rowtide.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An input read as a run of decisions. Past its end, each is the first option. */
public final class Choices {
  private final byte[] input;
  private int at;

  public Choices(byte[] input) {
    this.input = input;
  }

  /** The input whose first choices are these, and whose {@link #rest} is the text. */
  public static byte[] seed(String text, int... first) {
    ByteArrayOutputStream seed = new ByteArrayOutputStream();
    IntStream.of(first).forEach(seed::write);
    seed.writeBytes(text.getBytes(UTF_8));
    return seed.toByteArray();
  }

  public int below(int bound) {
    return (int) (bits(bound <= 256 ? 1 : 4) % bound);
  }

  public boolean flag() {
    return below(2) == 1;
  }

  /** Of any size, with small ones as likely as large ones. */
  public long number() {
    return bits(8) >> below(64);
  }

  @SafeVarargs
  public final <T> T among(T... options) {
    return options[below(options.length)];
  }

  public <T> List<T> list(int most, Supplier<T> item) {
    return Stream.generate(item).limit(below(most + 1)).toList();
  }

  public byte[] bytes(int most) {
    return take(below(most + 1));
  }

  public String text(int most) {
    return new String(bytes(most), UTF_8);
  }

  /** Up to so many of these pieces in a row. */
  public String spelled(int most, String... pieces) {
    return String.join("", list(most, () -> among(pieces)));
  }

  public byte[] rest() {
    return take(input.length);
  }

  public String restAsText() {
    return new String(rest(), UTF_8);
  }

  private byte[] take(int most) {
    int from = at;
    at += Math.min(most, input.length - at);
    return Arrays.copyOfRange(input, from, at);
  }

  private long bits(int bytes) {
    long bits = 0;
    for (int i = 0; i < bytes; i++) {
      bits = bits << 8 | (at < input.length ? input[at++] & 0xff : 0);
    }
    return bits;
  }
}
