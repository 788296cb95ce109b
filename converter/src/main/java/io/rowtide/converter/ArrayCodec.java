package io.rowtide.converter;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

final class ArrayCodec extends JsonCodec {
  private final JsonCodec elements;

  ArrayCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.elements = JsonCodec.of(schema.valueSchema(), config);
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.put('[');
    for (Object element : (Collection<?>) value) {
      elements.write(out, element);
      out.put(',');
    }
    out.endList(']');
  }

  @Override
  Object readPresent(JsonInput in) {
    List<@Nullable Object> list = new ArrayList<>();
    for (boolean more = in.beginList('[', ']'); more; more = in.continueList(']')) {
      list.add(elements.read(in));
    }
    return list;
  }
}
