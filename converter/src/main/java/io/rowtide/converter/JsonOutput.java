package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Base64;

/**
 * A reusable buffer that spells JSON as Jackson does by default. Jackson's own generator takes a
 * sixth longer over a small event, and nearly twice as long over a long text.
 */
final class JsonOutput {
  private static final String HEX = "0123456789ABCDEF";
  private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";
  private static final String SHORT_ESCAPES = "\"\\bfnrt";
  private static final int MAX_INTEGER_BYTES = 20;
  private static final int MAX_CHAR_BYTES = 6;

  private byte[] buffer = new byte[64];
  private int size;

  int size() {
    return size;
  }

  /** A copy of what was written since it had this size. */
  byte[] since(int start) {
    return Arrays.copyOfRange(buffer, start, size);
  }

  void clear() {
    size = 0;
  }

  /** A new array of the prefix, followed by all that was written. */
  byte[] after(byte[] prefix) {
    byte[] whole = Arrays.copyOf(prefix, prefix.length + size);
    System.arraycopy(buffer, 0, whole, prefix.length, size);
    return whole;
  }

  void put(char ascii) {
    reserve(1);
    buffer[size++] = (byte) ascii;
  }

  void put(byte[] bytes) {
    reserve(bytes.length);
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
  }

  /** Closes an array or object in which every item was followed by a comma. */
  void endList(char close) {
    if (buffer[size - 1] == ',') {
      size--;
    }
    put(close);
  }

  void number(String text) {
    put(text.getBytes(ISO_8859_1));
  }

  void integer(long value) {
    reserve(MAX_INTEGER_BYTES);
    byte[] bytes = buffer;
    if (value < 0) {
      bytes[size++] = '-';
    }
    // Negative throughout, since Long.MIN_VALUE has no positive counterpart.
    long rest = value < 0 ? value : -value;
    int digits = 1;
    for (long bound = -10; digits < 19 && rest <= bound; bound *= 10) {
      digits++;
    }
    size += digits;
    int at = size;
    for (; digits > 1; digits -= 2) {
      long quotient = rest / 100;
      int pair = (int) (quotient * 100 - rest);
      bytes[--at] = (byte) ('0' + pair % 10);
      bytes[--at] = (byte) ('0' + pair / 10);
      rest = quotient;
    }
    if (digits == 1) {
      bytes[at - 1] = (byte) ('0' - rest);
    }
  }

  void base64(byte[] bytes) {
    FallbackException.unless(bytes.length <= FallbackException.MAX_BYTES);
    put('"');
    put(Base64.getEncoder().encode(bytes));
    put('"');
  }

  void string(String text) {
    int length = text.length();
    reserve(length + 1);
    byte[] bytes = buffer;
    bytes[size] = '"';
    int start = size + 1;
    int i = 0;
    for (; i < length; i++) {
      char c = text.charAt(i);
      if (!isPlain(c)) {
        break;
      }
      bytes[start + i] = (byte) c;
    }
    size = start + i;
    for (; i < length; i++) {
      character(text.charAt(i));
    }
    put('"');
  }

  private static boolean isPlain(char c) {
    return c >= ' ' && c < 0x80 && c != '"' && c != '\\';
  }

  private void character(char c) {
    reserve(MAX_CHAR_BYTES);
    if (isPlain(c)) {
      buffer[size++] = (byte) c;
    } else if (c < 0x80 || Character.isSurrogate(c)) {
      // Jackson escapes each half of a surrogate pair, and so lets a lone half through as well.
      escape(c);
    } else if (c < 0x800) {
      buffer[size++] = (byte) (0xC0 | (c >> 6));
      buffer[size++] = (byte) (0x80 | (c & 0x3F));
    } else {
      buffer[size++] = (byte) (0xE0 | (c >> 12));
      buffer[size++] = (byte) (0x80 | ((c >> 6) & 0x3F));
      buffer[size++] = (byte) (0x80 | (c & 0x3F));
    }
  }

  private void escape(char c) {
    buffer[size++] = '\\';
    int shortForm = SHORT_ESCAPED.indexOf(c);
    if (shortForm >= 0) {
      buffer[size++] = (byte) SHORT_ESCAPES.charAt(shortForm);
      return;
    }
    buffer[size++] = 'u';
    for (int shift = 12; shift >= 0; shift -= 4) {
      buffer[size++] = (byte) HEX.charAt((c >> shift) & 0xF);
    }
  }

  private void reserve(int bytes) {
    if (bytes > buffer.length - size) {
      grow(bytes);
    }
  }

  private void grow(int bytes) {
    FallbackException.unless(bytes <= FallbackException.MAX_BYTES - size);
    buffer = Arrays.copyOf(buffer, Math.min(2 * (size + bytes), FallbackException.MAX_BYTES));
  }
}
