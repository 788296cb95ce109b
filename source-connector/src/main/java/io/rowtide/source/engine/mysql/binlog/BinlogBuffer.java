package io.rowtide.source.engine.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A cursor over part of an event. Reading past its end throws, and so allocates nothing. */
public final class BinlogBuffer {
  /** An event is shorter than its own contents say. */
  public static final class Overrun extends IndexOutOfBoundsException {
    private static final long serialVersionUID = 1;
  }

  private final byte[] array;
  private final int end;
  private int at;

  public BinlogBuffer(byte[] array, int from, int end) {
    require(from >= 0 && from <= end && end <= array.length);
    this.array = array;
    this.at = from;
    this.end = end;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return at;
  }

  public int remaining() {
    return end - at;
  }

  /** Moves past so many bytes, and returns where they start. */
  public int skip(int length) {
    require(length >= 0 && length <= end - at);
    at += length;
    return at - length;
  }

  public int u8() {
    return array[skip(1)] & 0xff;
  }

  /** An unsigned little-endian number. */
  public long little(int length) {
    int from = skip(length);
    long value = 0;
    for (int i = from + length - 1; i >= from; i--) {
      value = value << 8 | (array[i] & 0xff);
    }
    return value;
  }

  /** An unsigned big-endian number. */
  public long big(int length) {
    long value = 0;
    for (int i = skip(length); i < at; i++) {
      value = value << 8 | (array[i] & 0xff);
    }
    return value;
  }

  /** The protocol's length-encoded number. */
  long packed() {
    int first = u8();
    return first < 252 ? first : little(first == 252 ? 2 : first == 253 ? 3 : 8);
  }

  /** A length-encoded count of things that each take at least a bit of what remains. */
  int count() {
    long count = packed();
    require(count >= 0 && count <= remaining() * 8L);
    return (int) count;
  }

  static void require(boolean fits) {
    if (!fits) {
      throw new Overrun();
    }
  }

  public BinlogBuffer slice(int length) {
    return new BinlogBuffer(array, skip(length), at);
  }

  public byte[] take(int length) {
    return Arrays.copyOfRange(array, skip(length), at);
  }

  public String utf8(int length) {
    return new String(array, skip(length), length, UTF_8);
  }

  /** Whether the rest of this and of another are the same bytes. */
  boolean sameAs(BinlogBuffer other) {
    return Arrays.equals(array, at, end, other.array, other.at, other.end);
  }
}
