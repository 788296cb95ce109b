package io.rowtide.converter;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** A map with string keys, as a JSON object. */
final class ObjectMapCodec extends JsonCodec {
  private final JsonCodec keys;
  private final JsonCodec values;

  ObjectMapCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.keys = JsonCodecs.of(schema.keySchema(), config);
    this.values = JsonCodecs.of(schema.valueSchema(), config);
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.put('{');
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      // The stock converter turns a null key into text, which may collide with another key.
      keys.writePresent(out, Objects.requireNonNull(entry.getKey()));
      out.put(':');
      values.write(out, entry.getValue());
      out.put(',');
    }
    out.endList('}');
  }

  @Override
  Object readPresent(JsonInput in) {
    Map<String, @Nullable Object> map = new HashMap<>();
    for (boolean more = in.beginList('{', '}'); more; more = in.continueList('}')) {
      map.put(in.memberName(), values.read(in));
    }
    return map;
  }
}
