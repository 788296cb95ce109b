package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/**
 * A cursor over JSON without whitespace. Whatever it accepts, Jackson accepts and reads alike; at
 * anything else it throws. Jackson's own parser takes twice as long over a small event.
 */
final class JsonInput {
  private static final String SHORT_ESCAPES = "\"\\/bfnrt";
  private static final String SHORT_ESCAPED = "\"\\/\b\f\n\r\t";
  private static final char REPLACEMENT_CHARACTER = 0xFFFD;

  // Well below the lengths at which Jackson refuses a token or changes its parser.
  private static final int MAX_NAME_CHARS = 10_000;
  private static final int MAX_NUMBER_BYTES = 400;
  private static final int MAX_EXPONENT_DIGITS = 4;

  private final byte[] bytes;
  private int position;

  JsonInput(byte[] bytes, int position) {
    FallbackException.unless(bytes.length - position <= FallbackException.MAX_BYTES);
    this.bytes = bytes;
    this.position = position;
  }

  int position() {
    return position;
  }

  /** The next byte, or zero at the end. */
  byte peek() {
    return position < bytes.length ? bytes[position] : 0;
  }

  void expect(char ascii) {
    FallbackException.unless(bytes[position++] == ascii);
  }

  void expect(byte[] text) {
    int end = position + text.length;
    FallbackException.unless(Arrays.equals(bytes, position, end, text, 0, text.length));
    position = end;
  }

  /** Moves past this text, if that is what comes next. */
  boolean skipText(byte[] text) {
    int end = position + text.length;
    boolean found =
        end <= bytes.length && Arrays.equals(bytes, position, end, text, 0, text.length);
    position = found ? end : position;
    return found;
  }

  /** A copy of what was read since this position. */
  byte[] since(int start) {
    return Arrays.copyOfRange(bytes, start, position);
  }

  void expectEnd() {
    FallbackException.unless(position == bytes.length);
  }

  /** Opens an array or object, and tells whether it has a first item. */
  boolean beginList(char open, char close) {
    expect(open);
    return !skip(close);
  }

  /** Tells whether another item follows. */
  boolean continueList(char close) {
    if (skip(',')) {
      return true;
    }
    expect(close);
    return false;
  }

  /** Moves past the brace that closes the current object, which must be valid JSON. */
  void skipRestOfObject() {
    boolean quoted = false;
    int depth = 1;
    while (depth > 0) {
      switch (bytes[position++]) {
        case '\\' -> position++;
        case '"' -> quoted = !quoted;
        case '{' -> depth += quoted ? 0 : 1;
        case '}' -> depth -= quoted ? 0 : 1;
        default -> {}
      }
    }
  }

  long integer() {
    boolean negative = skip('-');
    int at = position;
    long magnitude = 0;
    for (; at < bytes.length && isDigit(bytes[at]); at++) {
      magnitude = magnitude * 10 + (bytes[at] - '0');
    }
    // Nineteen digits fit in 64 unsigned bits, so an overflow shows in the sign.
    FallbackException.unless(at > position && at - position <= 19);
    FallbackException.unless(magnitude >= 0 || (negative && magnitude == Long.MIN_VALUE));
    position = at;
    return negative ? -magnitude : magnitude;
  }

  BigDecimal number() {
    int start = position;
    skip('-');
    skipDigits();
    if (skip('.')) {
      skipDigits();
    }
    if (skip('E') || skip('e')) {
      if (!skip('-')) {
        skip('+');
      }
      FallbackException.unless(skipDigits() <= MAX_EXPONENT_DIGITS);
    }
    FallbackException.unless(position - start <= MAX_NUMBER_BYTES);
    return new BigDecimal(new String(bytes, start, position - start, ISO_8859_1));
  }

  byte[] base64() {
    expect('"');
    int start = position;
    skipPlain();
    byte[] text = Arrays.copyOfRange(bytes, start, position);
    expect('"');
    // Jackson insists on padding, and the JDK does not.
    FallbackException.unless(text.length % 4 == 0);
    return Base64.getDecoder().decode(text);
  }

  /** Reads a name and its colon. Jackson's versions differ on surrogates in names. */
  String memberName() {
    String name = string();
    FallbackException.unless(name.length() <= MAX_NAME_CHARS);
    for (int i = 0; i < name.length(); i++) {
      FallbackException.unless(!Character.isSurrogate(name.charAt(i)));
    }
    expect(':');
    return name;
  }

  String string() {
    expect('"');
    int start = position;
    skipPlain();
    if (bytes[position] != '"') {
      position = start;
      return decodedString();
    }
    return new String(bytes, start, position++ - start, ISO_8859_1);
  }

  private String decodedString() {
    StringBuilder text = new StringBuilder();
    while (!skip('"')) {
      if (skip('\\')) {
        text.append(escaped());
      } else {
        text.append(unescapedRun());
      }
    }
    return text.toString();
  }

  private String unescapedRun() {
    int start = position;
    while (bytes[position] < 0 || isPlain(bytes[position])) {
      position++;
    }
    String run = new String(bytes, start, position - start, UTF_8);
    // The JDK marks malformed UTF-8 with a character that well-formed text may hold as well.
    FallbackException.unless(
        !run.isEmpty() && (run.indexOf(REPLACEMENT_CHARACTER) < 0 || isSpelling(run, start)));
    return run;
  }

  private boolean isSpelling(String run, int start) {
    byte[] encoded = run.getBytes(UTF_8);
    return Arrays.equals(bytes, start, position, encoded, 0, encoded.length);
  }

  private char escaped() {
    if (!skip('u')) {
      return SHORT_ESCAPED.charAt(SHORT_ESCAPES.indexOf(bytes[position++]));
    }
    int code = 0;
    for (int i = 0; i < 4; i++) {
      code = (code << 4) | HexFormat.fromHexDigit(bytes[position++]);
    }
    return (char) code;
  }

  private void skipPlain() {
    int at = position;
    while (at < bytes.length && isPlain(bytes[at])) {
      at++;
    }
    position = at;
  }

  private int skipDigits() {
    int start = position;
    while (isDigit(peek())) {
      position++;
    }
    FallbackException.unless(position > start);
    return position - start;
  }

  private boolean skip(char ascii) {
    boolean found = peek() == ascii;
    if (found) {
      position++;
    }
    return found;
  }

  /** Whether a byte in a string is ASCII that stands for itself. */
  private static boolean isPlain(byte b) {
    return b >= ' ' && b != '"' && b != '\\';
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
