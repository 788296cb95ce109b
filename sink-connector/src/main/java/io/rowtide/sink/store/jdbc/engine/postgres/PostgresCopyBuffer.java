package io.rowtide.sink.store.jdbc.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.sink.type.MirrorCellText;
import java.util.Arrays;

/** UTF-8 text and big-endian numbers, built without making strings. */
final class PostgresCopyBuffer {
  /** For each ASCII character, what follows the backslash that escapes it, or zero. */
  enum Escapes {
    COPY("\\\t\n\r", "\\tnr"),
    ARRAY_ELEMENT("\\\"", "\\\"");

    @SuppressWarnings("ImmutableEnumChecker") // Filled once, and only read.
    private final byte[] table = new byte[256];

    Escapes(String special, String escaped) {
      for (int i = 0; i < special.length(); i++) {
        table[special.charAt(i)] = (byte) escaped.charAt(i);
      }
    }
  }

  private byte[] bytes;
  private int size;

  PostgresCopyBuffer(int capacity) {
    bytes = new byte[capacity];
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  void cutTo(int length) {
    size = length;
  }

  /** Empties the buffer into a string. */
  String take() {
    String text = new String(bytes, 0, size, UTF_8);
    clear();
    return text;
  }

  void ascii(char character) {
    reserve(1);
    bytes[size++] = (byte) character;
  }

  void text(String text) {
    raw(MirrorCellText.requireUnicode(text).getBytes(UTF_8));
  }

  void raw(byte[] more) {
    reserve(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
  }

  void int16(int value) {
    reserve(Short.BYTES);
    bytes[size++] = (byte) (value >> 8);
    bytes[size++] = (byte) value;
  }

  void int32(int value) {
    reserve(Integer.BYTES);
    setInt32(size, value);
    size += Integer.BYTES;
  }

  void int64(long value) {
    int32((int) (value >> 32));
    int32((int) value);
  }

  void setInt32(int at, int value) {
    bytes[at] = (byte) (value >> 24);
    bytes[at + 1] = (byte) (value >> 16);
    bytes[at + 2] = (byte) (value >> 8);
    bytes[at + 3] = (byte) value;
  }

  void number(long value) {
    if (value < 0) {
      text(Long.toString(value));
    } else {
      digits(value, 1);
    }
  }

  /** A number that is not negative, with leading zeros up to a width. */
  void digits(long value, int width) {
    int length = 1;
    for (long rest = value / 10; rest > 0; rest /= 10) {
      length++;
    }
    length = Math.max(length, width);
    reserve(length);
    for (int i = size + length - 1; i >= size; i--, value /= 10) {
      bytes[i] = (byte) ('0' + value % 10);
    }
    size += length;
  }

  void hex(byte[] binary) {
    reserve(2 * binary.length);
    for (byte unit : binary) {
      bytes[size++] = (byte) Character.forDigit((unit >> 4) & 15, 16);
      bytes[size++] = (byte) Character.forDigit(unit & 15, 16);
    }
  }

  /** Escapes, in place, what was written since the buffer had a size. */
  void escapeFrom(int start, Escapes escapes) {
    byte[] table = escapes.table;
    int extra = 0;
    for (int i = start; i < size; i++) {
      if (table[bytes[i] & 0xff] != 0) {
        extra++;
      }
    }
    reserve(extra);
    int from = size - 1;
    size += extra;
    for (; extra > 0; from--) {
      byte escaped = table[bytes[from] & 0xff];
      if (escaped == 0) {
        bytes[from + extra] = bytes[from];
      } else {
        bytes[from + extra] = escaped;
        extra--;
        bytes[from + extra] = '\\';
      }
    }
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
    }
  }
}
