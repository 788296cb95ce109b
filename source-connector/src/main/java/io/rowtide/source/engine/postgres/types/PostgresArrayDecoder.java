package io.rowtide.source.engine.postgres.types;

import io.rowtide.core.change.Literal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a flat array that counts from 1. Any other, or one that holds a literal, is a literal. */
record PostgresArrayDecoder(PostgresCodec.Decoder element) implements PostgresCodec.Decoder {
  @Override
  public Object decode(byte[] text, int from, int to) {
    if (to - from < 2 || text[from] != '{' || text[from + 1] == '{') {
      return PostgresCodecs.literal(text, from, to);
    }
    int end = to - 1;
    PostgresCodecs.require(text[end] == '}' && text[end - 1] != ',');
    List<@Nullable Object> values = new ArrayList<>();
    byte[] item = new byte[to - from];
    for (int at = from + 1; at < end; at++) {
      boolean quoted = text[at] == '"';
      int length = 0;
      if (quoted) {
        for (at++; at < end && text[at] != '"'; at++) {
          item[length++] = text[text[at] == '\\' ? ++at : at];
        }
        at++;
      } else {
        for (; at < end && isBare(text[at]); at++) {
          item[length++] = text[at];
        }
      }
      PostgresCodecs.require(
          (quoted || length > 0) && (at == end || (at < end && text[at] == ',')));
      Object value = !quoted && isNull(item, length) ? null : element.decode(item, 0, length);
      if (value instanceof Literal) {
        return PostgresCodecs.literal(text, from, to);
      }
      values.add(value);
    }
    return values;
  }

  private static boolean isBare(byte next) {
    return next != ',' && next != '"' && next != '\\' && next != '{' && next != '}';
  }

  private static boolean isNull(byte[] item, int length) {
    return length == 4 && item[0] == 'N' && item[1] == 'U' && item[2] == 'L' && item[3] == 'L';
  }
}
