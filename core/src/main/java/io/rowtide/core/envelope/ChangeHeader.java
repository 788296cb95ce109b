package io.rowtide.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a flat record's row leaves out of its event, as a query string. It is not JSON, because
 * Connect's default header converter reads back as a map or a number whatever looks like one.
 */
public final class ChangeHeader {
  static final String NAME = "rowtide.change";

  static final String OP_COLUMN = "op.column";
  static final String SEQ_COLUMN = "seq.column";
  static final String SYNCED_AT_COLUMN = "synced.at.column";

  /** Comes before the name of a field, whose text is the entry's value. */
  static final String LITERAL = "literal.";

  /** Entries before this are the same for all of a table's records. */
  static final String FIRST_OF_CHANGE = "&" + EnvelopeFields.OP + "=";

  private final Map<String, String> entries = new HashMap<>();

  public ChangeHeader(String text) {
    for (String entry : text.split("&", -1)) {
      int equals = entry.indexOf('=');
      if (equals < 0) {
        throw damaged();
      }
      try {
        entries.put(
            entry.substring(0, equals), URLDecoder.decode(entry.substring(equals + 1), UTF_8));
      } catch (IllegalArgumentException malformed) {
        throw damaged();
      }
    }
  }

  /** Adds an entry, unless its value is null. */
  static void append(StringBuilder header, String key, @Nullable Object value) {
    if (value != null) {
      header.append(header.isEmpty() ? "" : "&").append(key).append('=');
      header.append(URLEncoder.encode(value.toString(), UTF_8));
    }
  }

  public static String textOf(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return new String(bytes, UTF_8);
    } else if (value instanceof String text) {
      return text;
    }
    throw damaged();
  }

  Map<String, String> entries() {
    return entries;
  }

  @Nullable String optional(String key) {
    return entries.get(key);
  }

  public String text(String key) {
    String value = entries.get(key);
    if (value == null) {
      throw damaged();
    }
    return value;
  }

  public long number(String key) {
    try {
      return Long.parseLong(text(key));
    } catch (NumberFormatException malformed) {
      throw damaged();
    }
  }

  static ConverterFault damaged() {
    return new ConverterFault(
        "The record was flattened by ChangeColumns, but its header %s is missing or has been changed. Give the source and the sink the same header.converter, and remove any transform that drops the header."
            .formatted(NAME));
  }
}
