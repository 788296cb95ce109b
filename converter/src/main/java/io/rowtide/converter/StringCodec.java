package io.rowtide.converter;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/**
 * Most of an envelope's strings are those of the record before, so the last is kept with its JSON.
 */
final class StringCodec extends JsonCodec {
  private static final int LONGEST_KEPT = 100;

  private String last = "";

  /** Null until {@link #last} has come twice running. */
  private byte @Nullable [] lastJson;

  StringCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // An equal string is only written the longer way.
  void writePresent(JsonOutput out, Object value) {
    if (value == last && lastJson != null) {
      out.put(lastJson);
      return;
    }
    int start = out.size();
    String text = (String) value;
    out.string(text);
    lastJson = text == last ? out.since(start) : null;
    keep(text);
  }

  @Override
  Object readPresent(JsonInput in) {
    if (lastJson != null && in.skipText(lastJson)) {
      return last;
    }
    int start = in.position();
    String text = in.string();
    lastJson = text.equals(last) ? in.since(start) : null;
    keep(text);
    return text;
  }

  private void keep(String text) {
    last = text.length() <= LONGEST_KEPT ? text : "";
  }
}
