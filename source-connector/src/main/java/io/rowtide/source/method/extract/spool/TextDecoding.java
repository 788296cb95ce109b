package io.rowtide.source.method.extract.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;

/** Decodes text so that a collector can refuse a bad byte with its line and its column. */
public final class TextDecoding {
  /** Half of a surrogate pair, which no valid text has. */
  private static final String BAD_BYTE = "\uDC00";

  private TextDecoding() {}

  public static Reader reader(InputStream bytes, Charset charset) {
    return new InputStreamReader(
        bytes,
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(BAD_BYTE));
  }

  public static String utf8(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf('\uFFFD') < 0 || Arrays.equals(bytes, text.getBytes(UTF_8))
        ? text
        : BAD_BYTE;
  }
}
