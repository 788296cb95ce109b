package io.rowtide.source.engine.mysql.types;

import static java.util.stream.Collectors.joining;

import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MariaDB's uuid, inet4 and inet6, which are logged as bytes, in the text that a query gives. */
final class MariaDbAddresses {
  private static final int WORDS = 8;

  private MariaDbAddresses() {}

  static Optional<Function<byte[], String>> printer(String type, int length) {
    return Optional.ofNullable(
        switch (type + length) {
          case "uuid16" -> MariaDbAddresses::uuid;
          case "inet44" -> bytes -> dotted(bytes, 0);
          case "inet616" -> MariaDbAddresses::inet6;
          default -> null;
        });
  }

  private static String uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }

  private static String dotted(byte[] bytes, int from) {
    return IntStream.range(from, from + 4)
        .mapToObj(i -> Integer.toString(bytes[i] & 0xff))
        .collect(joining("."));
  }

  /** The first of the longest runs of zero words is left out, even if it is one word. */
  private static String inet6(byte[] bytes) {
    BinlogBuffer in = new BinlogBuffer(bytes, 0, bytes.length);
    List<String> words = Stream.generate(() -> Long.toHexString(in.big(2))).limit(WORDS).toList();
    int gapStart = 0;
    int gapLength = 0;
    for (int i = 0, run = 0; i < WORDS; i++) {
      run = words.get(i).equals("0") ? run + 1 : 0;
      if (run > gapLength) {
        gapLength = run;
        gapStart = i + 1 - run;
      }
    }
    if (gapLength == 0) {
      return String.join(":", words);
    } else if (gapStart == 0
        && (gapLength == 6 || (gapLength == 5 && words.get(5).equals("ffff")))) {
      return (gapLength == 6 ? "::" : "::ffff:") + dotted(bytes, 12);
    }
    return String.join(":", words.subList(0, gapStart))
        + "::"
        + String.join(":", words.subList(gapStart + gapLength, WORDS));
  }
}
