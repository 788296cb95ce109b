package io.rowtide.converter;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** A map, as a JSON object if its keys are strings, and else as an array of {@code [key,value]}. */
final class MapCodec extends JsonCodec {
  private final JsonCodec keys;
  private final JsonCodec values;
  private final boolean isObject;

  MapCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.keys = JsonCodec.of(schema.keySchema(), config);
    this.values = JsonCodec.of(schema.valueSchema(), config);
    this.isObject = schema.keySchema().type() == Schema.Type.STRING;
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.put(isObject ? '{' : '[');
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      if (isObject) {
        // The stock converter turns a null key into text, which may collide with another key.
        keys.writePresent(out, Objects.requireNonNull(entry.getKey()));
        out.put(':');
        values.write(out, entry.getValue());
      } else {
        out.put('[');
        keys.write(out, entry.getKey());
        out.put(',');
        values.write(out, entry.getValue());
        out.put(']');
      }
      out.put(',');
    }
    out.endList(isObject ? '}' : ']');
  }

  @Override
  Object readPresent(JsonInput in) {
    Map<@Nullable Object, @Nullable Object> map = new HashMap<>();
    if (isObject) {
      for (boolean more = in.beginList('{', '}'); more; more = in.continueList('}')) {
        map.put(in.memberName(), values.read(in));
      }
      return map;
    }
    for (boolean more = in.beginList('[', ']'); more; more = in.continueList(']')) {
      in.expect('[');
      Object key = keys.read(in);
      in.expect(',');
      map.put(key, values.read(in));
      in.expect(']');
    }
    return map;
  }
}
