package io.rowtide.converter;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** A map whose keys are not strings, as an array of {@code [key,value]} pairs. */
final class PairMapCodec extends JsonCodec {
  private final JsonCodec keys;
  private final JsonCodec values;

  PairMapCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.keys = JsonCodecs.of(schema.keySchema(), config);
    this.values = JsonCodecs.of(schema.valueSchema(), config);
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.put('[');
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      out.put('[');
      keys.write(out, entry.getKey());
      out.put(',');
      values.write(out, entry.getValue());
      out.put(']');
      out.put(',');
    }
    out.endList(']');
  }

  @Override
  Object readPresent(JsonInput in) {
    Map<@Nullable Object, @Nullable Object> map = new HashMap<>();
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
