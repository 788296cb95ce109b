package io.rowtide.converter;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

final class StringCodec extends Codec {
  StringCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.string((String) value);
  }

  @Override
  Object readPresent(JsonInput in) {
    return in.string();
  }
}
