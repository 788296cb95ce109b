package io.rowtide.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

final class BooleanCodec extends JsonCodec {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  BooleanCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    out.put((Boolean) value ? TRUE : FALSE);
  }

  @Override
  Object readPresent(JsonInput in) {
    boolean value = in.peek() == 't';
    in.expect(value ? TRUE : FALSE);
    return value;
  }
}
